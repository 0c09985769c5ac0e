package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether one run, as it stands, shows that a liveness property can go unmet for ever. */
public final class Lasso {
  /** It does not. */
  public static final int NONE = -2;

  /** The run has ended with the property unmet. */
  public static final int ENDING = -1;

  private Lasso() {}

  /** Tells whether a run has yet to give a response that it owes. */
  public static boolean isOwed(Semantics semantics, int property, Run<Move> run) {
    return semantics.obligations.isOwed(property, run.state, 0);
  }

  /**
   * Returns one of the constants, or the index of the first step of a fair cycle that the run has
   * just closed.
   */
  public static int find(Semantics semantics, int property, Run<Move> run) {
    if (!isOwed(semantics, property, run)) {
      return NONE;
    } else if (semantics.isEnd(run.state, 0)) {
      return semantics.ends.isFinal(property, run.state, 0) ? ENDING : NONE;
    }
    // Comparing states is much faster than asking the property about each.
    Run<Move> start = repeats(semantics, run) ? startOfCycle(semantics, property, run) : null;
    return start != null && starved(semantics, start, run).isEmpty() ? start.length : NONE;
  }

  private static boolean repeats(Semantics semantics, Run<Move> run) {
    Run<Move> at = run.before;
    while (at != null && !semantics.ends.stepAlike(at.state, run.state)) {
      at = at.before;
    }
    return at != null;
  }

  /**
   * Returns a run that {@link #find} accepts, made from one that takes no delivery which changes
   * nothing, or null if there is none. Under {@code duplicating()} a fair cycle needs those too.
   */
  public static @Nullable Run<Move> close(Semantics semantics, int property, Run<Move> run) {
    if (find(semantics, property, run) != NONE) {
      return run;
    }
    Run<Move> start =
        semantics.definition.network().keepsAll() && isOwed(semantics, property, run)
            ? startOfCycle(semantics, property, run)
            : null;
    if (start == null) {
      return null;
    }
    List<Event> starved = starved(semantics, start, run);
    List<Move> steps = run.steps();
    List<Run<Move>> filled = new ArrayList<>();
    Run<Move> at = start;
    for (Move step : steps.subList(start.length, steps.size())) {
      for (Move idle : semantics.moves(at.state, starved::contains)) {
        if (idle.faults() == 0
            && idle.thrown == null
            && !idle.unusual
            && semantics.changesNothing(at.state, 0, idle)
            && starved.remove(idle.event)) {
          at = at.then(idle, at.state);
          filled.add(at);
        }
      }
      at = semantics.then(at, step);
      filled.add(at);
    }
    // A replay ends at the first violation, so a trace must too.
    return starved.isEmpty()
        ? filled.stream()
            .filter(prefix -> find(semantics, property, prefix) != NONE)
            .findFirst()
            .orElse(null)
        : null;
  }

  private static @Nullable Run<Move> startOfCycle(
      Semantics semantics, int property, Run<Move> run) {
    Run<Move> start = null;
    for (Run<Move> at = run.before;
        at != null && semantics.properties.truth(property, at.state, 0) != Truth.TRUE;
        at = at.before) {
      // The longest cycle is the fairest.
      start = semantics.ends.stepAlike(at.state, run.state) ? at : start;
    }
    return start;
  }

  /**
   * Returns the events that stay owed all through a cycle, and never happen in it. A message that
   * the cycle sends and never delivers is owed from its second time round.
   */
  private static List<Event> starved(Semantics semantics, Run<Move> from, Run<Move> to) {
    List<Event> starved = semantics.enabled.in(to.state);
    starved.removeIf(event -> !semantics.ends.isOwed(to.state, event));
    for (Run<Move> at = to; at != from && !starved.isEmpty(); at = requireNonNull(at.before)) {
      starved.remove(requireNonNull(at.last).event);
      starved.removeAll(semantics.renewals.of(at.last));
      starved.retainAll(semantics.enabled.in(at.state));
    }
    return starved;
  }
}
