package dev.testlab.internal.replay;

import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    Deque<Run<Move>> runs = new ArrayDeque<>(List.of(from));
    Set<Long> seen = new HashSet<>();
    while (!runs.isEmpty() && seen.size() < MAX_STATES_FOR_ONE && statesLeft > 0) {
      Run<Move> run = runs.remove();
      for (Move move : semantics.moves(run.state, looseMatcher::isNew)) {
        if (move.thrown != null || move.faults() > 0) {
          continue;
        }
        statesLeft--;
        Run<Move> longer = run.then(move, semantics.successor(run.state, move));
        if (!looseMatcher.eventsFor(position, semantics.enabled(longer.state)).isEmpty()) {
          return longer;
        } else if (seen.add(semantics.fingerprint(longer.state, 0))) {
          runs.add(longer);
        }
      }
    }
    return null;
  }
}
