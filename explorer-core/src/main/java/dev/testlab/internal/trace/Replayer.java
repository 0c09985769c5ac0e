package dev.testlab.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a trace through the model's real handlers, each run once, and compares every step with
 * the record.
 */
public final class Replayer {
  /** Lookalike values are followed side by side, up to this many runs. */
  private static final int MAX_RUNS = 64;

  private final Semantics semantics;
  private final Trace trace;
  private final Judge judge;
  private final StepMatcher matcher;
  private @Nullable String divergence;

  public Replayer(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.judge = new Judge(semantics, trace.invariant());
    this.matcher = new StepMatcher(semantics);
  }

  public Replay replay() {
    List<Run<TraceStep>> runs = List.of(new Run<>(semantics.initial(List.of())));
    if (!judge.knowsInvariant()) {
      List<String> names =
          semantics.table.definition.properties().stream().map(PropertySpec::name).toList();
      return result(
          Replay.Status.STALE,
          "the model has no property "
              + trace.invariant()
              + "."
              + Suggestions.didYouMean(trace.invariant(), names)
              + " It has "
              + names,
          runs.get(0));
    }
    List<TraceStep> script = new ArrayList<>(startOfEveryNode());
    int starts = script.size();
    script.addAll(trace.steps());
    for (int i = 0; i < script.size(); i++) {
      TraceStep step = script.get(i);
      String label =
          i < starts
              ? "the start of " + step.cause().node()
              : "step "
                  + (i - starts + 1)
                  + " ("
                  + step.cause().node()
                  + ": "
                  + step.cause().show()
                  + ")";
      List<Run<TraceStep>> next = take(runs, step, label);
      if (next.isEmpty()) {
        return result(
            Replay.Status.STALE, label + " cannot happen: " + matcher.obstacle(), runs.get(0));
      }
      runs = next;
      Replay ending = ending(runs, label, i >= starts - 1);
      if (ending != null) {
        return ending;
      }
    }
    return judge.appliesTo(runs.get(0).state)
        ? result(
            Replay.Status.FIXED,
            trace.invariant() + " holds through every step of the trace",
            runs.get(0))
        : result(
            Replay.Status.STALE,
            "something is still pending after the last step, so the trace no longer reaches an end",
            runs.get(0));
  }

  /** A node that the trace does not know starts with no choice made. */
  private List<TraceStep> startOfEveryNode() {
    Map<String, TraceStep> starts = new LinkedHashMap<>();
    for (NodeSpec<?> node : semantics.table.definition.nodes()) {
      TraceStep.Cause cause =
          new TraceStep.Cause(node.name(), Action.START, null, null, List.of(), null);
      starts.put(
          node.name(), new TraceStep(cause, new TraceStep.Effect(Map.of(), List.of(), null, "")));
    }
    for (TraceStep start : trace.start()) {
      starts.replace(start.cause().node(), start);
    }
    return List.copyOf(starts.values());
  }

  private List<Run<TraceStep>> take(List<Run<TraceStep>> runs, TraceStep step, String label) {
    Map<List<Integer>, Run<TraceStep>> faithful = new LinkedHashMap<>();
    List<Run<TraceStep>> others = new ArrayList<>();
    String difference = "";
    for (Run<TraceStep> run : runs) {
      for (StepRecorder.Recorded way : matcher.ways(run.state, step.cause())) {
        Run<TraceStep> next = run.then(way.step(), semantics.successor(run.state, way.move()));
        if (way.step().effect().hash().equals(step.effect().hash())) {
          faithful.putIfAbsent(IntStream.of(next.state).boxed().toList(), next);
        } else if (others.isEmpty()) {
          others.add(next);
          difference =
              Divergence.describe(
                  step, way.step(), new Narrator(semantics.table).state(way.move().from));
        }
      }
    }
    if (faithful.isEmpty() && !others.isEmpty() && divergence == null) {
      divergence = label + " differs from the record: " + difference;
    }
    return faithful.isEmpty() ? others : faithful.values().stream().limit(MAX_RUNS).toList();
  }

  private @Nullable Replay ending(List<Run<TraceStep>> runs, String label, boolean hasStarted) {
    for (Run<TraceStep> run : runs) {
      TraceStep last = requireNonNull(run.last);
      Optional<String> violation =
          hasStarted || last.effect().thrown() != null
              ? judge.violation(run.state, last)
              : Optional.empty();
      if (violation.isPresent()) {
        return result(Replay.Status.REPRODUCED, violation.get(), run);
      }
    }
    String thrown = requireNonNull(runs.get(0).last).effect().thrown();
    return thrown == null
        ? null
        : result(Replay.Status.STALE, label + " now throws " + thrown, runs.get(0));
  }

  private Replay result(Replay.Status status, String message, Run<TraceStep> run) {
    List<TraceStep> all = run.steps();
    int starts = Math.min(all.size(), semantics.table.layout.nodes);
    Trace taken =
        new Trace(
            trace.origin(),
            semantics.table.definition.parameters(),
            trace.invariant(),
            all.subList(0, starts),
            all.subList(starts, all.size()));
    return new Replay(status, message, divergence, taken);
  }
}
