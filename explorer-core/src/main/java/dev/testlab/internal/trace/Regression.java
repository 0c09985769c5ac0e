package dev.testlab.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.live.LiveCheck;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.SharedRecheck;
import dev.testlab.internal.shrink.Shrinker;

/**
 * Tells whether a trace's failure is still in a model. A fix mostly changes which messages exist,
 * and a wrong fix moves the failure by a step or two, so the recorded schedule alone proves little.
 */
public final class Regression {
  private Regression() {}

  public static Replay check(Semantics semantics, Trace trace) {
    Replayer replayer = new Replayer(semantics, trace);
    Replay exact = replayer.replay();
    if (exact.status() == Replay.Status.REPRODUCED || !replayer.hasStarted()) {
      return exact;
    }
    Neighbourhood around = new Neighbourhood(semantics, trace);
    Counterexample found = around.search();
    String obstacle = exact.status() == Replay.Status.STALE ? exact.message() : null;
    if (found != null) {
      Violation violation =
          new TraceBuilder(semantics)
              .hiding(replayer)
              .build(Shrinker.minimize(found, semantics), trace.origin());
      return new Replay(
          Replay.Status.REPRODUCED,
          violation.message() + ", in a run near the recorded one",
          exact.divergence() != null ? exact.divergence() : obstacle,
          requireNonNull(violation.trace()));
    }
    if (replayer.hasThrown()) {
      return exact;
    }
    if (around.throwing != null) {
      String step = new Narrator(semantics.table).step(around.throwing.event);
      return exact.with(
          Replay.Status.STALE,
          replayer.secrets().scrub(step) + ": it now throws " + around.throwing.thrown);
    }
    if (replayer.hasLostTrack() && !around.isExhausted()) {
      return exact.with(
          Replay.Status.STALE, "too many values of the trace read alike to tell which run it was");
    }
    int gone = trace.steps().size() - around.matched.cardinality();
    String lost = gone + " of the trace's " + trace.steps().size() + " steps can no longer happen";
    if (2 * gone > trace.steps().size()) {
      return exact.with(Replay.Status.STALE, lost + (obstacle == null ? "" : "; " + obstacle));
    }
    if (!around.reachedAnEnd && around.goal.needsAnEnd()) {
      return exact.with(
          Replay.Status.STALE,
          "no run near the trace reaches an end, so " + trace.invariant() + " was never checked");
    }
    if (!semantics.table.tally.undecided().isEmpty()) {
      return exact.with(Replay.Status.STALE, Replayer.undecided(trace));
    }
    // A livelock that counts its rounds has no cycle to find.
    if (around.waitedInVain() && !around.isExhausted()) {
      return exact.with(
          Replay.Status.STALE,
          "no run near the trace repeats, but none satisfies " + trace.invariant());
    }
    // The steps above ran on copies, and with the statics as they were at the start.
    SharedRecheck.run(semantics);
    Counterexample followed = replayer.counterexample();
    if (followed.starts().size() == semantics.table.layout.nodes) {
      LiveCheck.confirm(semantics, followed.starts(), followed.steps());
    }
    return exact.with(
        Replay.Status.FIXED,
        trace.invariant() + " holds " + extent(around, semantics) + (gone == 0 ? "" : "; " + lost));
  }

  private static String extent(Neighbourhood around, Semantics semantics) {
    // On virtual time only some of the possible waits are tried.
    return around.isExhausted()
            && !semantics.table.definition.hasVirtualTime()
            && !around.leftAThrowOut
        ? "in every run that starts like the trace"
        : "along the trace, and in "
            + around.steps
            + (around.steps == 1 ? " step" : " steps")
            + " near it";
  }
}
