package dev.testlab.internal.shrink;

import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.RunQueue;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Searches breadth-first for a shorter way to the violation. Leaving steps out cannot find one that
 * has them in another order. It takes only the kinds of step that the run has, so that it keeps to
 * the bug at hand.
 */
final class Shortcut {
  private static final int MAX_STATES = 20_000;

  private final Follower follower;
  private final Semantics semantics;
  private final Counterexample run;

  private final Set<String> kinds;
  private final Map<Move, Boolean> allowed = new HashMap<>();

  private Shortcut(Follower follower, Counterexample run) {
    this.follower = follower;
    this.semantics = follower.semantics;
    this.run = run;

    this.kinds = follower.kinds.of(run);
  }

  /** Returns fewer steps than {@code run} has, or null. */
  static @Nullable List<Move> find(Follower follower, Counterexample run) {
    return new Shortcut(follower, run).find();
  }

  /** Where all that follows a state is too much, it moves on to the middle of what is left. */
  private @Nullable List<Move> find() {
    Run<Move> prefix = new Run<>(semantics.initial(run.starts()));
    int length = run.steps().size();
    for (int at = 0; at < length - 1; ) {
      RunQueue queue = new RunQueue(semantics, prefix);
      Run<Move> found = search(queue, length - 1);
      if (found != null || queue.states() < MAX_STATES) {
        return found == null ? null : found.steps();
      }
      for (int end = at + Math.max(1, (length - at) / 2); at < end; at++) {
        prefix = semantics.then(prefix, run.steps().get(at));
      }
    }
    return null;
  }

  private @Nullable Run<Move> search(RunQueue queue, int maxSteps) {
    for (Run<Move> from;
        (from = queue.poll()) != null && from.length < maxSteps && queue.states() < MAX_STATES; ) {
      semantics.handlers.requireTime();
      for (Move move : semantics.moves(from.state, event -> true)) {
        if (allowed.computeIfAbsent(move, this::isAllowed)) {
          Run<Move> longer = semantics.then(from, move);
          if ((queue.add(longer) || move.thrown != null || follower.goal.isLiveness())
              && follower.goal.isMet(longer)) {
            return longer;
          }
        }
      }
    }
    return null;
  }

  private boolean isAllowed(Move move) {
    return move.event.kind == Event.Kind.WAIT || kinds.containsAll(follower.kinds.of(move));
  }
}
