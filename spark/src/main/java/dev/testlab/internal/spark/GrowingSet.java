package dev.testlab.internal.spark;

import dev.testlab.internal.hashing.FingerprintSet;

/** A set of fingerprints for one thread, which grows by itself. Hot. */
final class GrowingSet {
  private final FingerprintSet set;
  private final FingerprintSet.Batcher batcher;
  private long size;
  private long capacity;

  GrowingSet(boolean isWide) {
    set = new FingerprintSet(isWide);
    batcher = set.new Batcher();
    capacity = set.capacity();
  }

  long size() {
    return size;
  }

  boolean add(long fingerprint, long check) {
    if (!set.add(fingerprint, check)) {
      return false;
    }
    // At half the usual load, since most probes are for what is not there.
    if (2 * ++size >= capacity) {
      grow();
    }
    return true;
  }

  /**
   * Like {@link FingerprintSet.Batcher#addAll}, whose cache misses overlap. Only for a set that is
   * not wide.
   */
  int addAll(long[] fingerprints, int[] indexes, int count) {
    while (2 * (size + count) >= capacity) {
      grow();
    }
    int added = batcher.addAll(fingerprints, indexes, count);
    size += added;
    return added;
  }

  private void grow() {
    set.grow(Runnable::run);
    capacity = set.capacity();
  }

  boolean contains(long fingerprint, long check) {
    return set.contains(fingerprint, check);
  }

  void clear() {
    set.clear();
    size = 0;
  }
}
