package dev.testlab.internal.learned;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.table.Arrival;
import org.jspecify.annotations.Nullable;

/**
 * Runs down random paths before the second round. They meet the deep steps that a search by levels
 * comes to last.
 */
final class RandomWalks {
  private static final int MAX_BATCHES = 200;
  private static final int MAX_STEPS = 200;

  /** A batch that adds less than this share to the lessons is the last. */
  private static final double WORTHWHILE = 0.004;

  private int batch;

  /**
   * The lessons before the batch at hand, or -1 if none has begun. A batch that is cut is run
   * again.
   */
  private int before = -1;

  boolean areDone() {
    return batch == MAX_BATCHES;
  }

  void skip() {
    batch = MAX_BATCHES;
  }

  void runBatch(
      ReducedSpace space, Automaton automaton, Tuning tuning, Settings settings, Control control) {
    before = before < 0 ? automaton.lessonCount() : before;
    walk(space, (long) batch * tuning.walksPerBatch(), tuning.walksPerBatch(), settings, control);
    batch = automaton.lessonCount() - before > WORTHWHILE * before ? batch + 1 : MAX_BATCHES;
    before = -1;
  }

  /** Returns the transitions out of the states on the way. */
  static long walk(ReducedSpace space, long first, int count, Settings settings, Control control) {
    InitialStates initial = new InitialStates(space.semantics());
    MoveList moves = new MoveList();
    long transitions = 0;
    for (long walk = first; walk < first + count; walk++) {
      int[] state = space.initial(initial.starts((int) (walk % initial.count())));
      for (int step = 0; state != null && step < Math.min(MAX_STEPS, settings.maxDepth()); step++) {
        space.semantics().handlers.requireTime();
        control.offerTurn();
        state = next(space, state, Hashes.of(walk, step), moves);
        transitions += moves.transitions;
      }
    }
    return transitions;
  }

  /** Picks by the successors' fingerprints, which unlike ids are the same in every run. */
  private static int @Nullable [] next(ReducedSpace space, int[] state, long seed, MoveList moves) {
    moves.clear();
    space.expand(state, 0, 0, Arrival.UNKNOWN, moves);
    int pick = -1;
    long least = Long.MAX_VALUE;
    for (int i = 0; i < moves.size; i++) {
      long rank = Hashes.of(seed, moves.fingerprints[i]);
      if (pick < 0 || rank < least) {
        pick = i;
        least = rank;
      }
    }
    return pick < 0 ? null : space.successor(state, moves.moves[pick]);
  }

  void save(Packer out) {
    out.number(batch).signed(before);
  }

  void restore(Unpacker in) {
    batch = in.count();
    before = (int) in.signed();
  }
}
