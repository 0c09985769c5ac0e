package dev.testlab.internal.replay;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.Lasso;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.Optional;

/** Decides whether a run, so far, violates one invariant, and says how. */
final class ViolationCheck {
  private final Semantics semantics;
  private final String invariant;
  private final Goal goal;

  ViolationCheck(Semantics semantics, String invariant) {
    this.semantics = semantics;
    this.invariant = invariant;
    this.goal = new Goal(semantics, invariant);
  }

  boolean knowsInvariant() {
    return goal.property >= 0 || invariant.equals(PropertySpec.NO_EXCEPTION);
  }

  /**
   * Describes the violation at the end of {@code run}, whose last step or start is {@code last}, if
   * there is one.
   */
  Optional<String> violation(Run<Move> run, TraceStep last) {
    String thrown = last.effect().thrown();
    if (goal.property < 0 || thrown != null) {
      return goal.property < 0 && thrown != null
          ? Optional.of("node " + last.cause().node() + " threw " + thrown)
          : Optional.empty();
    }
    if (!goal.isMet(run)) {
      return Optional.empty();
    }
    Throwable cause = semantics.properties.thrownBy(goal.property, run.state);
    if (cause != null) {
      return Optional.of(invariant + " threw " + Throwables.summary(cause));
    } else if (kind() != PropertySpec.Kind.ALWAYS
        && semantics.ends.isCut(run.state, 0)
        && semantics.isEnd(run.state, 0)) {
      return Optional.of(
          invariant
              + " does not hold where limitTimers ends the run, nor comes to hold if the timers go"
              + " on");
    } else if (kind().isLiveness()) {
      int loop = loop(run);
      return Optional.of(
          invariant
              + " never comes true: "
              + (loop == Trace.NO_LOOP
                  ? "the run ends first"
                  : "the steps from " + (loop + 1) + " on can repeat for ever"));
    }
    return Optional.of(
        invariant
            + " does not hold"
            + (kind() == PropertySpec.Kind.AT_END ? " where nothing is pending" : ""));
  }

  /**
   * Returns the index of the first step of the cycle that {@code run} violates a liveness property
   * by, if it does.
   */
  int loop(Run<Move> run) {
    return goal.isLiveness()
        ? Math.max(Trace.NO_LOOP, Lasso.find(semantics, goal.property, run))
        : Trace.NO_LOOP;
  }

  private PropertySpec.Kind kind() {
    return semantics.table.definition.properties().get(goal.property).kind();
  }
}
