package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.semantics.EveryPath;
import dev.testlab.internal.semantics.Layout;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Semantics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns a counterexample into a trace by running its handlers again. That is also its confirmation:
 * each step must be enabled in the unreduced system and go the same way every time, and the run
 * must end in the violation.
 */
public final class TraceBuilder {
  /** A handler that flips a coin gets through this many runs once in 65,536 times. */
  private static final int CONFIRMATIONS = 16;

  private final Semantics semantics;
  private final StepRecorder recorder;
  private final Set<Move> confirmed = new HashSet<>();

  public TraceBuilder(Semantics semantics) {
    this.semantics = semantics;
    this.recorder = new StepRecorder(semantics);
  }

  public Violation build(Counterexample run, Trace.Origin origin) {
    List<TraceStep> start = run.starts().stream().map(this::retell).toList();
    List<TraceStep> steps = new ArrayList<>();
    int[] state = semantics.initial(run.starts());
    for (Move move : run.steps()) {
      boolean isEnabled =
          state[Layout.LOCALS + move.from.node] == move.from.id()
              && semantics.isEnabled(state, move.event)
              && semantics.canAfford(state, 0, move);
      if (!isEnabled) {
        throw new IllegalStateException(
            "step " + (steps.size() + 1) + " of a counterexample is not enabled");
      }
      steps.add(retell(move));
      state = semantics.successor(state, move);
    }
    Secrets secrets = recorder.narrator.secrets;
    Trace trace =
        new Trace(
            origin,
            semantics.table.definition.parameters(),
            run.invariant(),
            Redaction.scrub(start, secrets),
            Redaction.scrub(steps, secrets));
    List<TraceStep> last = steps.isEmpty() ? start : steps;
    String message =
        new Judge(semantics, run.invariant())
            .violation(state, last.get(last.size() - 1))
            .orElseThrow(
                () ->
                    ModelError.nondeterminism(
                        "property "
                            + run.invariant()
                            + " is not deterministic: it failed in a state, and held there when it"
                            + " was checked again"));
    return new Violation(run.invariant(), secrets.scrub(message), trace, run.seed());
  }

  private TraceStep retell(Move move) {
    Move first = semantics.step(move.from, move.event);
    if (confirmed.add(first)) {
      semantics.recheck(first, CONFIRMATIONS);
    }
    EveryPath paths = new EveryPath();
    StepRecorder.Recorded recorded;
    do {
      recorded = recorder.record(move.from, move.event, move.fault, paths);
      if (move.has(recorded.outcome())) {
        return recorded.step();
      }
    } while (paths.advance());
    throw ModelError.nondeterminism(
        recorder.narrator.nondeterminism(
            move.event, semantics.outcomes(first), List.of(recorded.outcome())));
  }
}
