package dev.testlab.internal.spark;

import dev.testlab.internal.hashing.RecentFingerprints;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.Semantics;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.eclipse.collections.impl.list.mutable.primitive.LongArrayList;
import org.eclipse.collections.impl.map.mutable.primitive.IntObjectHashMap;

/**
 * Collects one task's successors, drops those that it has sent already, and packs the others by
 * partition. Hot: parallel arrays.
 */
final class Outbox {
  private static final int MAX_INTS = 1 << 21;

  /** Past this many it forgets what it has sent, which costs only a larger shuffle. */
  private static final int MAX_REMEMBERED = 3_000_000;

  private final Semantics semantics;
  private final int partitions;
  private final boolean isWide;
  private final GrowingSet sent;
  private final RecentFingerprints recent = new RecentFingerprints();

  private int[] states = new int[64];
  private int length;
  private final IntArrayList starts = new IntArrayList();
  private final LongArrayList fingerprints = new LongArrayList();
  private final LongArrayList checks = new LongArrayList();
  private final LongArrayList parents = new LongArrayList();

  Outbox(Semantics semantics, int partitions, boolean isWide) {
    this.semantics = semantics;
    this.partitions = partitions;
    this.isWide = isWide;
    this.sent = new GrowingSet(isWide);
  }

  /** If it is new, the caller must {@link #add} it. */
  boolean isNew(long fingerprint, long check) {
    if (sent.size() >= MAX_REMEMBERED) {
      sent.clear();
    }
    return sent.add(fingerprint, check);
  }

  /**
   * Lists in {@code fresh} the moves whose successors are new, and returns their count. Only if not
   * wide.
   */
  int siftNew(MoveList moves, int[] fresh) {
    if (sent.size() >= MAX_REMEMBERED) {
      sent.clear();
    }
    return sent.addAll(
        moves.fingerprints, fresh, recent.sift(moves.fingerprints, 0, moves.size, fresh));
  }

  void add(int[] state, long fingerprint, long check, long parent) {
    if (length + state[0] > states.length) {
      states = Arrays.copyOf(states, 2 * (length + state[0]));
    }

    System.arraycopy(state, 0, states, length, state[0]);
    starts.add(length);
    fingerprints.add(fingerprint);
    checks.add(check);
    parents.add(parent);
    length += state[0];
  }

  boolean isFull() {
    return length >= MAX_INTS;
  }

  /**
   * Empties it into {@code out}: for each partition that gets states, an announcement and a batch.
   */
  void drainTo(List<StateBatch> out) {
    IntObjectHashMap<IntArrayList> byPartition = new IntObjectHashMap<>();
    for (int i = 0; i < starts.size(); i++) {
      byPartition
          .getIfAbsentPut(
              StateBatch.partitionOf(fingerprints.get(i), partitions), IntArrayList::new)
          .add(i);
    }
    for (var part : byPartition.keyValuesView()) {
      StateBatch batch = pack(part.getOne(), part.getTwo().toArray());
      out.addAll(List.of(batch.announcement(), batch));
    }
    length = 0;
    starts.clear();
    List.of(fingerprints, checks, parents).forEach(LongArrayList::clear);
  }

  private StateBatch pack(int partition, int[] indexes) {
    int[] ints = new int[IntStream.of(indexes).map(index -> states[starts.get(index)]).sum()];
    byte[] parts =
        PortableBytes.seal(
            semantics,
            writer -> {
              for (int i = 0, at = 0; i < indexes.length; at += ints[at], i++) {
                int start = starts.get(indexes[i]);
                System.arraycopy(states, start, ints, at, states[start]);
                writer.renumber(ints, at);
              }
            });
    return new StateBatch(
        partition,
        pick(fingerprints, indexes),
        isWide ? pick(checks, indexes) : new long[0],
        pick(parents, indexes),
        parts,
        ints,
        ints.length);
  }

  private static long[] pick(LongArrayList values, int[] indexes) {
    long[] picked = new long[indexes.length];
    Arrays.setAll(picked, i -> values.get(indexes[i]));
    return picked;
  }
}
