package dev.testlab.internal.learned;

import dev.testlab.internal.hashing.Hashes;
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

  private RandomWalks() {}

  static void run(
      ReducedSpace space, Automaton automaton, Tuning tuning, Settings settings, Control control) {
    InitialStates initial = new InitialStates(space.semantics());
    MoveList moves = new MoveList();
    long walk = 0;
    for (int batch = 0, before = -1;
        batch < MAX_BATCHES && automaton.lessonCount() - before > WORTHWHILE * before;
        batch++) {
      before = automaton.lessonCount();
      for (int i = 0; i < tuning.walksPerBatch() && !control.isStopped(); i++, walk++) {
        int[] state = space.initial(initial.starts((int) (walk % initial.count())));
        for (int step = 0;
            state != null && step < Math.min(MAX_STEPS, settings.maxDepth());
            step++) {
          state = next(space, state, Hashes.of(walk, step), moves);
        }
      }
    }
  }

  /** Picks by the successors' fingerprints, which unlike ids are the same in every run. */
  private static int @Nullable [] next(ReducedSpace space, int[] state, long seed, MoveList moves) {
    moves.clear();
    space.expand(state, 0, 0, Arrival.UNKNOWN, moves);
    if (moves.size == 0) {
      return null;
    }
    int pick = 0;
    for (int i = 1; i < moves.size; i++) {
      pick =
          Hashes.of(seed, moves.fingerprints[i]) < Hashes.of(seed, moves.fingerprints[pick])
              ? i
              : pick;
    }
    return space.successor(state, moves.moves[pick]);
  }
}
