package dev.testlab.internal.spark;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.Serializable;
import java.util.BitSet;

/**
 * States on their way to the partition that owns them, packed so that Spark moves one object for
 * thousands.
 */
final class StateBatch implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long[] NO_CHECKS = {};
  private static final byte[] NO_BYTES = {};

  final int partition;
  final long[] fingerprints;

  /** The other 64 bits of each; empty unless fingerprints are wide. */
  final long[] checks;

  /** The fingerprint of each state's parent. An initial state has its own. */
  final long[] parents;

  /** An {@link PortableBytes} of the locals and events that the states are made of. */
  final byte[] parts;

  /** The states, one after another, with the numbers that {@link #parts} gives. */
  private final byte[] states;

  StateBatch(
      int partition,
      long[] fingerprints,
      long[] checks,
      long[] parents,
      byte[] parts,
      int[] states,
      int length) {
    this(
        partition,
        fingerprints,
        checks,
        parents,
        parts,
        new Packer().number(length).ints(states, length).take());
  }

  private StateBatch(
      int partition,
      long[] fingerprints,
      long[] checks,
      long[] parents,
      byte[] parts,
      byte[] states) {
    this.partition = partition;
    this.fingerprints = fingerprints;
    this.checks = checks;
    this.parents = parents;
    this.parts = parts;
    this.states = states;
  }

  /** Uses bits that neither a {@link FingerprintSet} nor the sampling of frequencies looks at. */
  static int partitionOf(long fingerprint, int partitions) {
    return ((int) fingerprint >>> Byte.SIZE) % partitions;
  }

  int size() {
    return fingerprints.length;
  }

  long check(int index) {
    return checks.length == 0 ? 0 : checks[index];
  }

  boolean hasStates() {
    return states.length > 0;
  }

  int[] states() {
    Unpacker in = new Unpacker(states);
    int[] ints = new int[in.count()];
    in.ints(ints, ints.length);
    return ints;
  }

  /** Returns what the visited set keeps of it. */
  StateBatch withoutStates() {
    return new StateBatch(partition, fingerprints, checks, parents, NO_BYTES, NO_BYTES);
  }

  /** Returns what goes ahead of it, so that its partition knows what to look for. */
  StateBatch announcement() {
    return new StateBatch(partition, fingerprints, checks, NO_CHECKS, NO_BYTES, NO_BYTES);
  }

  StateBatch only(BitSet kept) {
    if (kept.cardinality() == size()) {
      return this;
    }
    int[] ints = states();
    int length = 0;
    for (int index = 0, at = 0; index < size(); index++) {
      int stateLength = ints[at];
      if (kept.get(index)) {
        System.arraycopy(ints, at, ints, length, stateLength);
        length += stateLength;
      }
      at += stateLength;
    }
    return new StateBatch(
        partition,
        only(kept, fingerprints),
        only(kept, checks),
        only(kept, parents),
        parts,
        ints,
        length);
  }

  private static long[] only(BitSet kept, long[] values) {
    return values.length == 0 ? values : kept.stream().mapToLong(index -> values[index]).toArray();
  }
}
