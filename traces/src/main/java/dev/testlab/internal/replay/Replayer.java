package dev.testlab.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.replay.StepRecorder.Recorded;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.Lasso;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import dev.testlab.internal.trace.Divergence;
import dev.testlab.internal.trace.Reason;
import dev.testlab.internal.trace.Redaction;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a trace through the model's real handlers, each run once, and compares every step with
 * the record. It speaks of that one schedule: {@link Regression} looks further.
 */
public final class Replayer {
  /** Lookalike values are followed side by side, up to this many runs. */
  private static final int MAX_RUNS = 64;

  private final Semantics semantics;
  private final Trace trace;
  private final ViolationCheck judge;
  private final StepMatcher matcher;
  private final Goal goal;

  /** Put into words only at the end, when every secret of the run is known. */
  private @Nullable Supplier<Statement> divergence;

  /** The runs as moves, for each that is being followed. */
  private Map<Run<Recorded>, Run<Move>> moves = new HashMap<>();

  private boolean lostTrack;
  private boolean isCutOff;

  /** Whether some step has sent or armed something else than recorded. */
  private boolean hasOtherEvents;

  private boolean isBlockedWithoutCause;
  private List<Recorded> taken = List.of();
  private Run<Recorded> latest = new Run<>(new int[0]);

  public Replayer(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.judge = new ViolationCheck(semantics, trace.invariant());
    this.matcher = new StepMatcher(semantics);
    this.goal = new Goal(semantics, trace.invariant());
  }

  public Replay replay() {
    List<Run<Recorded>> runs = List.of(new Run<>(semantics.initial(List.of())));
    if (!judge.knowsInvariant()) {
      List<String> names =
          semantics.definition.properties().stream()
              .filter(
                  property ->
                      property.kind() != PropertySpec.Kind.SOMETIMES
                          && property.kind() != PropertySpec.Kind.ASSUME)
              .map(PropertySpec::name)
              .toList();
      return result(
          Replay.Status.STALE,
          Reason.PROPERTY_IS_GONE.of(
              trace.invariant(), Suggestions.didYouMean(trace.invariant(), names), names),
          runs.get(0));
    }
    List<TraceStep> script = new ArrayList<>(trace.startOfEach(semantics.definition));
    int starts = script.size();
    script.addAll(trace.steps());
    for (int i = 0; i < script.size(); i++) {
      TraceStep step = script.get(i);
      Statement label =
          i < starts
              ? Reason.START.of(step.cause().node())
              : Reason.STEP.of(i - starts + 1, step.cause().node(), step.cause().show());
      List<Run<Recorded>> next = take(runs, step, label);
      if (next.isEmpty()) {
        isBlockedWithoutCause =
            !hasOtherEvents
                && !matcher.isArmed(runs.get(0).state, step.cause())
                && !matcher.hasMatchedEvent();
        return result(
            Replay.Status.STALE, Reason.CANNOT_HAPPEN.of(label, matcher.obstacle()), runs.get(0));
      }
      runs = next;
      Replay ending = ending(runs, label, i >= starts - 1);
      if (ending != null) {
        return ending;
      } else if (i >= starts - 1
          && runs.stream().anyMatch(run -> semantics.assumptions.exclude(run.state, 0))) {
        // A bound hides a failure, and mends nothing.
        isCutOff = true;
        return result(Replay.Status.STALE, Reason.LEAVES_THE_BOUND.of(label), runs.get(0));
      }
    }
    if (!semantics.tally.undecided().isEmpty()) {
      return result(Replay.Status.STALE, Reason.UNDECIDED.of(trace.invariant()), runs.get(0));
    }
    return result(Replay.Status.FIXED, Reason.HOLDS_ALONG.of(trace.invariant()), runs.get(0));
  }

  /**
   * For a run that is meant to pass. Stopping before an end, or before a response that it owes, is
   * no pass.
   */
  public Replay replayPassing() {
    Replay replay = replay();
    if (replay.status() != Replay.Status.FIXED) {
      return replay;
    }
    Optional<Statement> parameter = LostParts.parameter(semantics, trace);
    if (parameter.isPresent()) {
      return replay.with(Replay.Status.STALE, parameter.get());
    } else if (goal.needsAnEnd() && !semantics.isEnd(latest.state, 0)) {
      return replay.with(Replay.Status.STALE, Reason.NO_LONGER_ENDS.of(trace.invariant()));
    } else if (goal.isLiveness() && Lasso.isOwed(semantics, goal.property, movesOf(latest))) {
      return replay.with(Replay.Status.STALE, Reason.NO_LONGER_RESPONDS.of(trace.invariant()));
    }
    return replay;
  }

  /** After a replay that reproduced the violation, returns it as moves of the step table. */
  public Counterexample counterexample() {
    List<Move> all = taken.stream().map(step -> semantics.steps.recall(step.move())).toList();
    int starts = Math.min(all.size(), semantics.layout.nodes);
    return new Counterexample(
        trace.invariant(),
        all.subList(0, starts),
        all.subList(starts, all.size()),
        OptionalLong.empty(),
        taken.isEmpty() ? null : taken.get(taken.size() - 1).throwSite());
  }

  /** Tells whether the model has the invariant, and no {@code onStart} threw. */
  boolean hasStarted() {
    return judge.knowsInvariant() && !(hasThrown() && taken.size() <= semantics.layout.nodes);
  }

  /** Tells whether more values read alike than could be followed. */
  boolean hasLostTrack() {
    return lostTrack;
  }

  /**
   * Tells whether an event could not happen, though every step before it had sent and armed what it
   * did in the trace. Then it is not the handlers that have changed, but the world around them.
   */
  boolean isBlockedWithoutCause() {
    return isBlockedWithoutCause;
  }

  /** Tells whether an assumption has ended the run. */
  boolean isCutOff() {
    return isCutOff;
  }

  boolean hasThrown() {
    return !taken.isEmpty() && taken.get(taken.size() - 1).move().thrown != null;
  }

  private List<Run<Recorded>> take(List<Run<Recorded>> runs, TraceStep step, Statement label) {
    semantics.handlers.requireTime();
    Map<Run<Recorded>, Run<Move>> nextMoves = new HashMap<>();
    Map<List<Integer>, Run<Recorded>> faithful = new LinkedHashMap<>();
    List<Run<Recorded>> others = new ArrayList<>();
    boolean isUnknown = step.effect().equals(TraceStep.Effect.UNKNOWN);
    hasOtherEvents |= isUnknown;
    for (Run<Recorded> run : runs) {
      for (Recorded way : matcher.ways(run.state, step.cause())) {
        Run<Recorded> next = run.then(way, semantics.successor(run.state, way.move()));
        nextMoves.put(
            next,
            way.move().event.kind == Event.Kind.START
                ? new Run<>(next.state)
                : movesOf(run).then(way.move(), next.state));
        Redaction.learn(step, way.step(), secrets());
        if (isUnknown || way.step().effect().hash().equals(step.effect().hash())) {
          faithful.putIfAbsent(IntStream.of(next.state).boxed().toList(), next);
        } else if (others.isEmpty()) {
          others.add(next);
        }
      }
    }
    if (faithful.isEmpty() && !others.isEmpty() && divergence == null) {
      Recorded way = requireNonNull(others.get(0).last);
      divergence = () -> Reason.DIFFERS.of(label, describe(step, way));
    }
    moves = nextMoves.isEmpty() ? moves : nextMoves;
    hasOtherEvents |=
        faithful.isEmpty()
            && !others.isEmpty()
            && !Divergence.haveSameEvents(step, requireNonNull(others.get(0).last).step());
    lostTrack |= faithful.size() > MAX_RUNS;
    return faithful.isEmpty() ? others : faithful.values().stream().limit(MAX_RUNS).toList();
  }

  private Statement describe(TraceStep step, Recorded way) {
    Map<String, Value> before = new HashMap<>(matcher.describer.state(way.move().from));
    before.replaceAll((field, value) -> secrets().scrub(value));
    return Divergence.describe(step, Redaction.scrub(way.step(), secrets()), before);
  }

  private @Nullable Replay ending(List<Run<Recorded>> runs, Statement label, boolean hasStarted) {
    for (Run<Recorded> run : runs) {
      TraceStep last = requireNonNull(run.last).step();
      Optional<Statement> violation =
          hasStarted || last.effect().thrown() != null
              ? judge.violation(movesOf(run), last)
              : Optional.empty();
      if (violation.isPresent()) {
        return result(Replay.Status.REPRODUCED, violation.get(), run);
      }
    }
    String thrown = requireNonNull(runs.get(0).last).step().effect().thrown();
    return thrown == null
        ? null
        : result(Replay.Status.STALE, Reason.NOW_THROWS.of(label, thrown), runs.get(0));
  }

  private Replay result(Replay.Status status, Statement reason, Run<Recorded> run) {
    latest = run;
    taken = run.steps();
    return new Replay(
        status,
        reason.map(secrets()::scrub),
        divergence == null ? null : divergence.get().map(secrets()::scrub),
        Trace.of(
            trace.origin(),
            semantics.definition,
            trace.invariant(),
            taken.stream().map(Recorded::step).toList(),
            status == Replay.Status.REPRODUCED ? judge.loop(movesOf(run)) : Trace.NO_LOOP,
            secrets()));
  }

  public Secrets secrets() {
    return matcher.describer.secrets;
  }

  /** Returns the run after its starts. */
  private Run<Move> movesOf(Run<Recorded> run) {
    return moves.getOrDefault(run, new Run<>(run.state));
  }
}
