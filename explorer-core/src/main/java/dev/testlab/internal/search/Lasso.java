package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.Truth;
import java.util.Arrays;
import java.util.List;

/** Tells whether one run, as it stands, shows that a liveness property can go unmet for ever. */
public final class Lasso {
  /** It does not. */
  public static final int NONE = -2;

  /** The run has ended with the property unmet. */
  public static final int ENDING = -1;

  private Lasso() {}

  /** Tells whether a run has yet to give a response that it owes. */
  public static boolean isOwed(Semantics semantics, int property, Run<Move> run) {
    for (Run<Move> at = run; at != null; at = at.before) {
      Truth truth = semantics.properties.truth(property, at.state, 0);
      if (truth == Truth.TRUE || truth == Truth.TRIGGERED) {
        return truth == Truth.TRIGGERED;
      }
    }
    return semantics.table.definition.properties().get(property).kind()
        == PropertySpec.Kind.EVENTUALLY;
  }

  /**
   * Returns one of the constants, or the index of the first step of a fair cycle that the run has
   * just closed.
   */
  public static int find(Semantics semantics, int property, Run<Move> run) {
    if (!isOwed(semantics, property, run)) {
      return NONE;
    } else if (semantics.isEnd(run.state, 0)) {
      return ENDING;
    }
    Run<Move> repeated = null;
    for (Run<Move> at = run.before;
        at != null && semantics.properties.truth(property, at.state, 0) != Truth.TRUE;
        at = at.before) {
      // The longest cycle is the fairest.
      repeated = Arrays.equals(at.state, run.state) ? at : repeated;
    }
    return repeated != null && isFair(semantics, repeated, run) ? repeated.steps().size() : NONE;
  }

  private static boolean isFair(Semantics semantics, Run<Move> from, Run<Move> to) {
    List<Event> starved = semantics.enabled(to.state);
    starved.removeIf(event -> event.kind.isFault());
    for (Run<Move> at = to; at != from && !starved.isEmpty(); at = requireNonNull(at.before)) {
      starved.remove(requireNonNull(at.last).event);
      starved.removeAll(semantics.renewals.of(at.last));
      starved.retainAll(semantics.enabled(at.state));
    }
    return starved.isEmpty();
  }
}
