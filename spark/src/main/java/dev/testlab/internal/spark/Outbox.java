package dev.testlab.internal.spark;

import dev.testlab.internal.semantics.StepTable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Collects one task's successors, drops those that it has sent already, and packs the others by
 * partition. Hot: parallel arrays.
 */
final class Outbox {
  private static final int MAX_INTS = 1 << 21;

  /** Past this many it forgets what it has sent, which costs only a larger shuffle. */
  private static final int MAX_REMEMBERED = 3_000_000;

  private final StepTable table;
  private final int partitions;
  private final boolean isWide;
  private final GrowingSet sent;

  private int[] states = new int[64];
  private int length;
  private int[] starts = new int[16];
  private long[] fingerprints = new long[16];
  private long[] checks = new long[16];
  private long[] parents = new long[16];
  private int count;

  Outbox(StepTable table, int partitions, boolean isWide) {
    this.table = table;
    this.partitions = partitions;
    this.isWide = isWide;
    this.sent = new GrowingSet(isWide);
  }

  /** If it is new, the caller must {@link #add} it. */
  boolean isNew(long fingerprint, long check) {
    if (sent.size() == MAX_REMEMBERED) {
      sent.clear();
    }
    return sent.add(fingerprint, check);
  }

  void add(int[] state, long fingerprint, long check, long parent) {
    if (length + state[0] > states.length) {
      states = Arrays.copyOf(states, 2 * (length + state[0]));
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      fingerprints = Arrays.copyOf(fingerprints, 2 * count);
      checks = Arrays.copyOf(checks, 2 * count);
      parents = Arrays.copyOf(parents, 2 * count);
    }
    System.arraycopy(state, 0, states, length, state[0]);
    starts[count] = length;
    fingerprints[count] = fingerprint;
    checks[count] = check;
    parents[count++] = parent;
    length += state[0];
  }

  boolean isFull() {
    return length >= MAX_INTS;
  }

  /**
   * Empties it into {@code out}: for each partition that gets states, an announcement and a batch.
   */
  void drainTo(List<StateBatch> out) {
    int[] firsts = new int[partitions + 1];
    for (int i = 0; i < count; i++) {
      firsts[StateBatch.partitionOf(fingerprints[i], partitions) + 1]++;
    }
    for (int partition = 0; partition < partitions; partition++) {
      firsts[partition + 1] += firsts[partition];
    }
    int[] order = new int[count];
    int[] next = firsts.clone();
    for (int i = 0; i < count; i++) {
      order[next[StateBatch.partitionOf(fingerprints[i], partitions)]++] = i;
    }
    for (int partition = 0; partition < partitions; partition++) {
      if (firsts[partition] < firsts[partition + 1]) {
        StateBatch batch =
            pack(partition, Arrays.copyOfRange(order, firsts[partition], firsts[partition + 1]));
        out.addAll(List.of(batch.announcement(), batch));
      }
    }
    length = 0;
    count = 0;
  }

  private StateBatch pack(int partition, int[] indexes) {
    int[] ints = new int[IntStream.of(indexes).map(index -> states[starts[index]]).sum()];
    byte[] parts =
        PortableBytes.seal(
            table,
            writer -> {
              for (int i = 0, at = 0; i < indexes.length; at += ints[at], i++) {
                int start = starts[indexes[i]];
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

  private static long[] pick(long[] values, int[] indexes) {
    long[] picked = new long[indexes.length];
    Arrays.setAll(picked, i -> values[indexes[i]]);
    return picked;
  }
}
