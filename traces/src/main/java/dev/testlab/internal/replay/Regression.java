package dev.testlab.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.live.LiveCheck;
import dev.testlab.internal.model.Excerpts;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.SharedRecheck;
import dev.testlab.internal.semantics.StepDescriber;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tells whether a trace's failure is still in a model. A fix mostly changes which messages exist,
 * and a wrong fix moves the failure by a step or two, so the recorded schedule alone proves little.
 * Nor does a search that finds nothing, unless the trace still fits the model that it searched.
 */
public final class Regression {
  private final Semantics semantics;
  private final Trace trace;
  private final Replayer replayer;
  private final Replay exact;
  private final Neighbourhood around;
  private final Stalling stalling;

  private boolean hasSearchedAll;

  private Regression(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.replayer = new Replayer(semantics, trace);
    this.exact = replayer.replay();
    this.around = new Neighbourhood(semantics, trace);
    this.stalling = new Stalling(semantics, trace, around.looseMatcher);
  }

  public static Replay check(Semantics semantics, Trace trace, Control control) {
    return new Regression(semantics, trace).check(control);
  }

  private Replay check(Control control) {
    if (exact.status() == Replay.Status.REPRODUCED || !replayer.hasStarted()) {
      return exact;
    }
    Counterexample found = around.search();
    if (found == null && around.goal.isLiveness() && !around.isExhausted()) {
      found = stalling.search(around.recordedStarts);
    }
    if (found != null) {
      return reproduced(found, "in a run near the recorded one");
    } else if (replayer.hasThrown()) {
      return exact;
    }
    Optional<String> misfit =
        LostParts.parameter(semantics.table, trace)
            .or(this::obstacle)
            .or(() -> LostParts.node(semantics.table, trace))
            .or(() -> LostParts.fault(semantics.table, trace))
            .or(this::lostChoice)
            .or(this::unchecked);
    if (misfit.isEmpty() && !coversAllRuns()) {
      Coverage wider = WiderSearch.run(semantics, control, trace.invariant(), unlikeTheTrace());
      for (Counterexample run : wider.counterexamples()) {
        if (run.invariant().equals(trace.invariant())) {
          return reproduced(run, "in another run than the recorded one");
        }
      }
      hasSearchedAll = wider.stop() == Stop.COMPLETE;
      misfit = unchecked();
    }
    return misfit
        .map(reason -> exact.with(Replay.Status.STALE, replayer.secrets().scrub(reason)))
        .orElseGet(this::fixed);
  }

  /** Picks the steps that the trace left pending, and the kinds of fault that it did without. */
  private Predicate<Move> unlikeTheTrace() {
    StepKinds kinds = new StepKinds(semantics.table);
    Set<String> followed = kinds.of(replayer.counterexample());
    return move ->
        move.faults() > 0 || move.event.kind.isFault()
            ? !followed.containsAll(kinds.of(move))
            : around.looseMatcher.wasLeftOut(move.event);
  }

  /** On virtual time only some of the possible waits are tried. */
  private boolean coversAllRuns() {
    return around.isExhausted()
        && !semantics.table.definition.hasVirtualTime()
        && !around.leftAThrowOut;
  }

  private Replay reproduced(Counterexample found, String where) {
    Violation violation =
        new TraceBuilder(semantics)
            .hiding(replayer)
            .build(Shrinker.minimize(found, semantics), trace.origin());
    return new Replay(
        Replay.Status.REPRODUCED,
        violation.message() + ", " + where,
        exact.divergence() == null && exact.status() == Replay.Status.STALE
            ? exact.message()
            : exact.divergence(),
        requireNonNull(violation.trace()));
  }

  /** Returns why the trace could not be followed far enough. */
  private Optional<String> obstacle() {
    if (around.throwing != null) {
      String step = new StepDescriber(semantics.table).step(around.throwing.event);
      return Optional.of(step + ": it now throws " + around.throwing.thrown);
    } else if ((replayer.hasLostTrack() || !around.hasFollowedTheTrace) && !around.isExhausted()) {
      return Optional.of("too many values of the trace read alike to tell which run it was");
    } else if (2 * stepsGone() > trace.steps().size()) {
      return Optional.of(
          lostSteps() + (exact.status() == Replay.Status.STALE ? "; " + exact.message() : ""));
    }
    return replayer.isBlockedWithoutCause() ? Optional.of(exact.message()) : Optional.empty();
  }

  private Optional<String> lostChoice() {
    return around
        .looseMatcher
        .lostChoice()
        .map(
            choice ->
                "node "
                    + choice.node()
                    + " no longer has the choice "
                    + Excerpts.of(choice.option().show()));
  }

  /** Returns why the runs that were tried say nothing of the property. */
  private Optional<String> unchecked() {
    if (!around.reachedAnEnd && around.goal.needsAnEnd()) {
      return Optional.of(
          "no run near the trace reaches an end, so " + trace.invariant() + " was never checked");
    } else if (!semantics.table.tally.undecided().isEmpty()) {
      return Optional.of(Replayer.undecided(trace));
    } else if (around.waitedInVain() && !around.isExhausted()) {
      return Optional.of("no run near the trace repeats, but none satisfies " + trace.invariant());
    }
    return stalling.stalledFor == 0
        ? Optional.empty()
        : Optional.of(
            "no run near the trace repeats, but a fair one leaves "
                + trace.invariant()
                + " unmet for "
                + stalling.stalledFor
                + " steps");
  }

  private Replay fixed() {
    // The steps above ran on copies, and with the statics as they were at the start.
    SharedRecheck.run(semantics);
    Counterexample followed = replayer.counterexample();
    if (followed.starts().size() == semantics.table.layout.nodes) {
      LiveCheck.confirm(semantics, followed.starts(), followed.steps());
    }
    return exact.with(
        Replay.Status.FIXED,
        trace.invariant() + " holds " + extent() + (stepsGone() == 0 ? "" : "; " + lostSteps()));
  }

  private int stepsGone() {
    return trace.steps().size() - around.matched.cardinality();
  }

  private String lostSteps() {
    return stepsGone() + " of the trace's " + trace.steps().size() + " steps can no longer happen";
  }

  private String extent() {
    if (hasSearchedAll || coversAllRuns()) {
      return hasSearchedAll ? "in every run" : "in every run that starts like the trace";
    }
    return "along the trace, and in "
        + around.steps
        + (around.steps == 1 ? " step" : " steps")
        + " near it";
  }
}
