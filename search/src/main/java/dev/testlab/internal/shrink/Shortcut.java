package dev.testlab.internal.shrink;

import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
      Set<Long> seen = new HashSet<>(List.of(semantics.fingerprint(prefix.state, 0)));
      Run<Move> found = search(prefix, length - at - 1, seen);
      if (found != null || seen.size() < MAX_STATES) {
        return found == null ? null : found.steps();
      }
      for (int end = at + Math.max(1, (length - at) / 2); at < end; at++) {
        prefix =
            prefix.then(
                run.steps().get(at), semantics.successor(prefix.state, run.steps().get(at)));
      }
    }
    return null;
  }

  private @Nullable Run<Move> search(Run<Move> from, int maxSteps, Set<Long> seen) {
    List<Run<Move>> level = List.of(from);
    for (int depth = 0; depth < maxSteps; depth++) {
      List<Run<Move>> next = new ArrayList<>();
      for (int i = 0; i < level.size() && seen.size() < MAX_STATES; i++) {
        semantics.handlers.requireTime();
        for (Move move : semantics.moves(level.get(i).state, event -> true)) {
          if (!allowed.computeIfAbsent(
              move,
              unused ->
                  move.event.kind == Event.Kind.WAIT
                      || kinds.containsAll(follower.kinds.of(move)))) {
            continue;
          }
          Run<Move> longer = level.get(i).then(move, semantics.successor(level.get(i).state, move));
          boolean isNew = seen.add(semantics.fingerprint(longer.state, 0));
          if ((isNew || move.thrown != null || follower.goal.isLiveness())
              && follower.goal.isMet(longer)) {
            return longer;
          } else if (isNew) {
            next.add(longer);
          }
        }
      }
      level = next;
    }
    return null;
  }
}
