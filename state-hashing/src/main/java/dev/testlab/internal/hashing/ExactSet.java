package dev.testlab.internal.hashing;

import java.util.Arrays;

/** A set of whole states, which no collision can fool. Threads share it, and it grows by itself. */
public final class ExactSet {
  private static final int SHARD_BITS = 6;

  private final VectorMap[] shards = new VectorMap[1 << SHARD_BITS];

  public ExactSet() {
    Arrays.setAll(shards, index -> new VectorMap());
  }

  /** Returns true if the first {@code length} ints of {@code state} are new. */
  public boolean add(long fingerprint, int[] state, int length) {
    VectorMap shard = shardOf(fingerprint);
    synchronized (shard) {
      if (shard.get(fingerprint, state, length) != VectorMap.ABSENT) {
        return false;
      }
      shard.put(fingerprint, state, length, 0);
      return true;
    }
  }

  /** May be called only while nobody adds. */
  public boolean contains(long fingerprint, int[] state, int length) {
    return shardOf(fingerprint).get(fingerprint, state, length) != VectorMap.ABSENT;
  }

  private VectorMap shardOf(long fingerprint) {
    return shards[(int) (fingerprint >>> (Long.SIZE - SHARD_BITS))];
  }
}
