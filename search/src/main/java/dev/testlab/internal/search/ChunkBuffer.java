package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.util.Arrays;

/** A {@link Chunk} unpacked, to be filled or expanded. Hot: parallel arrays. */
final class ChunkBuffer {
  /**
   * The arrival of a state that turned out to be a duplicate. It keeps its index, by which the log
   * of parents knows the others.
   */
  static final int BLANK = -1;

  /** Asks something of a state. */
  interface Test {
    boolean holds(long fingerprint, int[] states, int at);
  }

  final Packer packer = new Packer();
  final Unpacker unpacker = new Unpacker();

  int[] states = new int[64];
  long[] fingerprints = new long[16];
  int[] arrivals = new int[16];
  int length;
  int count;

  /** The number of the first state in the {@link ParentLog}; the others follow it. */
  long firstState;

  void reserve(int ints, int stateCount) {
    if (ints > states.length) {
      states = Arrays.copyOf(states, Math.max(ints, Math.min(Chunk.CAPACITY, 4 * ints)));
    }
    if (stateCount > fingerprints.length) {
      fingerprints = Arrays.copyOf(fingerprints, Math.min(Chunk.MAX_STATES, 4 * stateCount));
      arrivals = Arrays.copyOf(arrivals, fingerprints.length);
    }
  }

  void clear() {
    length = 0;
    count = 0;
  }

  /** Blanks the states that are duplicates, and tells whether any other is left. */
  boolean blankOut(Test isDuplicate) {
    boolean isAnyLeft = false;
    int end = 0;
    for (int index = 0, at = 0; index < count; index++) {
      int ints = states[at];
      if (arrivals[index] == BLANK || isDuplicate.holds(fingerprints[index], states, at)) {
        arrivals[index] = BLANK;
        states[end++] = 1;
      } else {
        System.arraycopy(states, at, states, end, ints);
        end += ints;
        isAnyLeft = true;
      }
      at += ints;
    }
    length = end;
    return isAnyLeft;
  }

  void write(Packer out) {
    out.number(firstState).number(length).number(count).ints(states, length);
    for (int index = 0; index < count; index++) {
      out.number(arrivals[index] - BLANK).fixed(fingerprints[index]);
    }
  }

  void read(Unpacker in) {
    firstState = in.number();
    length = in.count();
    count = in.count();
    reserve(length, count);
    in.ints(states, length);
    for (int index = 0; index < count; index++) {
      arrivals[index] = in.count() + BLANK;
      fingerprints[index] = in.fixed();
    }
  }
}
