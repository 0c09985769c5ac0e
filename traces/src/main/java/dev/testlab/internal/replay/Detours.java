package dev.testlab.internal.replay;

import dev.testlab.internal.space.RunQueue;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fewest new steps after which a recorded one can happen. A change that adds a hop, or
 * one more vote to a quorum, puts such steps before many recorded ones, and a search by cost would
 * need too long to come to all of them together.
 */
final class Detours {
  private static final int MAX_STATES_FOR_ONE = 200;

  private final Semantics semantics;
  private final LooseMatcher looseMatcher;
  private int statesLeft;

  Detours(Semantics semantics, LooseMatcher looseMatcher, int maxStates) {
    this.semantics = semantics;
    this.looseMatcher = looseMatcher;
    this.statesLeft = maxStates;
  }

  /**
   * Returns {@code from} with steps added, so that the trace's step at {@code position} can happen;
   * or null.
   */
  @Nullable Run<Move> before(int position, Run<Move> from) {
    RunQueue queue = new RunQueue(semantics, from);
    for (Run<Move> run;
        (run = queue.poll()) != null && queue.states() <= MAX_STATES_FOR_ONE && statesLeft > 0; ) {
      for (Move move : semantics.moves(run.state, looseMatcher::isNew)) {
        if (move.thrown != null || move.faults() > 0) {
          continue;
        }
        statesLeft--;
        Run<Move> longer = semantics.then(run, move);
        if (!looseMatcher.eventsFor(position, semantics.enabled.in(longer.state)).isEmpty()) {
          return longer;
        }
        queue.add(longer);
      }
    }
    return null;
  }
}
