package dev.testlab.internal.search;

import dev.testlab.internal.hashing.ExactSet;
import dev.testlab.internal.space.MoveList;
import java.util.function.IntFunction;

/** The states met so far. Only gates add, and all else is for while nobody does. */
interface Visited {
  /** One thread's way to the set. */
  interface Gate {
    /**
     * Adds the successors of {@code moves[from..to)}, lists the indexes of the new ones, and
     * returns their count. Hot.
     */
    int admit(MoveList moves, int from, int to, int[] fresh);

    boolean add(long fingerprint, int[] state);

    /** Only for a set that is settled. */
    boolean contains(long fingerprint, int[] state);
  }

  /** {@code successor} builds the successor of a move, by its index. */
  Gate newGate(IntFunction<int[]> successor);

  /** Returns how many states may be counted before the set needs room. */
  default long capacity() {
    return Long.MAX_VALUE;
  }

  /** Compares whole states, and so stays in memory. */
  final class Whole implements Visited {
    private final ExactSet set = new ExactSet();

    @Override
    public Gate newGate(IntFunction<int[]> successor) {
      return new OneByOne(successor) {
        @Override
        public boolean add(long fingerprint, int[] state) {
          return set.add(fingerprint, state, state[0]);
        }

        @Override
        public boolean contains(long fingerprint, int[] state) {
          return set.contains(fingerprint, state, state[0]);
        }
      };
    }
  }

  /** A gate that needs each successor built. */
  abstract class OneByOne implements Gate {
    private final IntFunction<int[]> successor;

    OneByOne(IntFunction<int[]> successor) {
      this.successor = successor;
    }

    @Override
    public int admit(MoveList moves, int from, int to, int[] fresh) {
      int count = 0;
      for (int i = from; i < to; i++) {
        if (add(moves.fingerprints[i], successor.apply(i))) {
          fresh[count++] = i;
        }
      }
      return count;
    }
  }
}
