package dev.testlab.internal.search;

import dev.testlab.internal.hashing.ExactSet;
import dev.testlab.internal.hashing.FingerprintSet;
import dev.testlab.internal.hashing.RecentFingerprints;
import dev.testlab.internal.semantics.MoveList;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The states met so far, by fingerprint or whole. */
abstract class Visited {
  static Visited of(boolean exact) {
    return exact ? new Whole() : new Fingerprints();
  }

  /** Returns how many states fit before {@link #grow} is needed. */
  abstract long capacity();

  /** Makes more room if the memory budget allows, while nobody adds. */
  abstract boolean grow(MemoryBudget memory, Consumer<Runnable> onEveryThread);

  abstract boolean add(long fingerprint, int[] state);

  /** May be called only while nobody adds. */
  abstract boolean contains(long fingerprint, int[] state);

  /** One thread's way to add the successors of a batch of moves. Hot. */
  interface Gate {
    /**
     * Adds those of {@code moves[from..to)}, lists the indexes of the new ones, and returns their
     * count.
     */
    int admit(MoveList moves, int from, int to, int[] fresh);
  }

  /** {@code successor} builds the successor of a move, by its index. */
  abstract Gate newGate(IntFunction<int[]> successor);

  private static final class Fingerprints extends Visited {
    private final FingerprintSet set = new FingerprintSet();

    @Override
    long capacity() {
      return set.capacity();
    }

    @Override
    boolean grow(MemoryBudget memory, Consumer<Runnable> onEveryThread) {
      if (!memory.allows(set.growthBytes())) {
        return false;
      }
      set.grow(onEveryThread);
      return true;
    }

    @Override
    boolean add(long fingerprint, int[] state) {
      return set.add(fingerprint);
    }

    @Override
    boolean contains(long fingerprint, int[] state) {
      return set.contains(fingerprint);
    }

    @Override
    Gate newGate(IntFunction<int[]> successor) {
      RecentFingerprints recent = new RecentFingerprints();
      FingerprintSet.Batcher batcher = set.new Batcher();
      return (moves, from, to, fresh) ->
          batcher.addAll(
              moves.fingerprints, fresh, recent.sift(moves.fingerprints, from, to, fresh));
    }
  }

  private static final class Whole extends Visited {
    private final ExactSet set = new ExactSet();

    @Override
    long capacity() {
      return Long.MAX_VALUE;
    }

    @Override
    boolean grow(MemoryBudget memory, Consumer<Runnable> onEveryThread) {
      return false;
    }

    @Override
    boolean add(long fingerprint, int[] state) {
      return set.add(fingerprint, state, state[0]);
    }

    @Override
    boolean contains(long fingerprint, int[] state) {
      return set.contains(fingerprint, state, state[0]);
    }

    @Override
    Gate newGate(IntFunction<int[]> successor) {
      return (moves, from, to, fresh) -> {
        int count = 0;
        for (int i = from; i < to; i++) {
          if (add(moves.fingerprints[i], successor.apply(i))) {
            fresh[count++] = i;
          }
        }
        return count;
      };
    }
  }
}
