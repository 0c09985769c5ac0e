package dev.testlab.internal.runner;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.explain.Why;
import dev.testlab.internal.explain.WhySearch;
import dev.testlab.internal.explore.OtherViolations;
import dev.testlab.internal.explore.StartUps;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.World;
import dev.testlab.internal.replay.Regression;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.replay.StepMatch;
import dev.testlab.internal.replay.StrictReplay;
import dev.testlab.internal.replay.TraceBuilder;
import dev.testlab.internal.replay.WhatIf;
import dev.testlab.internal.reports.Explanation;
import dev.testlab.internal.reports.ReplayReport;
import dev.testlab.internal.reports.Wording;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.trace.Reason;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.internal.trace.Violation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs traces against their models, under a supervisor. It loads each model once. */
public final class Replays {
  public static final Duration SHRINK_TIME = Duration.ofMinutes(1);
  private static final Duration EXPLAIN_TIME = Duration.ofSeconds(3);

  /** Their apps must be built first. */
  private static final Duration EXPLAIN_TIME_OF_SERVICES = Duration.ofSeconds(30);

  public static final long SHRINK_ATTEMPTS = 100_000;

  /**
   * A shrunk trace.
   *
   * @param kinds the kinds of step that it has, of which its signature is made
   * @param throwPlace see {@link ThrowPlaces}; empty if nothing throws
   * @param lengths the steps left after each phase of shrinking
   */
  public record Minimal(
      Trace trace,
      Statement reason,
      Set<String> kinds,
      String throwPlace,
      Map<String, Integer> lengths,
      long attempts,
      Shrinker.End end) {}

  private final ReplayJobs jobs;
  private final Request request;
  private final Map<String, LoadedModel> models;

  public Replays(Request request) {
    this(request, new ReplayJobs(request), new ConcurrentHashMap<>());
  }

  private Replays(Request request, ReplayJobs jobs, Map<String, LoadedModel> models) {
    this.request = request;
    this.jobs = jobs;
    this.models = models;
  }

  /** Returns these replays, and the models that they have loaded, with another limit of time. */
  public Replays within(Duration time) {
    return new Replays(request.with(Setting.MAX_TIME, time), jobs, models);
  }

  /** Replays a trace against the model that it names. */
  public ReplayReport replay(Path file) {
    return replay(TraceReader.read(file), file);
  }

  /** For a trace that has been read from {@code file} already. */
  public ReplayReport replay(Trace trace, Path file) {
    try {
      return replay(trace, modelOf(trace, file).program());
    } catch (ModelLoader.NotFound e) {
      return notFound(trace, e);
    }
  }

  public static ReplayReport notFound(Trace trace, ModelLoader.NotFound missing) {
    return stale(
        trace,
        missing.getMessage()
            + " Name the trace's model with --model, or its class path with --classpath",
        ReplayReport.Mode.REGRESSION);
  }

  public LoadedModel modelOf(Trace trace, Path file) {
    return models.computeIfAbsent(
        TraceFiles.modelOf(trace, file),
        name -> ModelLoader.load(name, request.get(Setting.CLASSPATH)));
  }

  /**
   * Follows the trace, and then searches the runs near it.
   *
   * @throws Cancelled if the request's time runs out, or the thread is interrupted
   */
  public ReplayReport replay(Trace trace, Program model) {
    return trace.hasInvariant()
        ? report(trace, ReplayReport.Mode.REGRESSION, () -> checkEachStartUp(trace, model))
        : replayStrictly(trace, model, WhatIf.NOTHING);
  }

  /** The failure is among the runs near a why's passing run, so those are not searched. */
  public ReplayReport replayPassing(Trace trace, Program model) {
    return report(
        trace,
        ReplayReport.Mode.PASSING_RUN,
        () -> withModel(trace, model, semantics -> new Replayer(semantics, trace).replayPassing()));
  }

  /** Follows the steps of the trace, in the order that {@code change} gives them, and no others. */
  public ReplayReport replayStrictly(Trace trace, Program model, WhatIf change) {
    change.check(trace);
    return report(
        trace,
        change.equals(WhatIf.NOTHING) ? ReplayReport.Mode.STRICT : ReplayReport.Mode.WHAT_IF,
        () -> withModel(trace, model, semantics -> StrictReplay.check(semantics, trace, change)));
  }

  private static ReplayReport report(Trace trace, ReplayReport.Mode mode, Supplier<Replay> replay) {
    try {
      return new ReplayReport(replay.get(), mode, trace.invariant());
    } catch (ModelError e) {
      return stale(trace, String.valueOf(e.getMessage()), mode);
    }
  }

  /** Hands the model of a trace to {@code work}, again each time that the model must be refined. */
  public <T> T withModel(Trace trace, Program model, Function<Semantics, T> work) {
    return jobs.run(trace, model, Setting.FOR_EVER, (semantics, control) -> work.apply(semantics));
  }

  /** An edit can move a failure to another hash order or draw of the code before the first step. */
  private Replay checkEachStartUp(Trace trace, Program model) {
    Deadline deadline = Deadline.in(request.get(Setting.MAX_TIME));
    List<Map<String, String>> others = new ArrayList<>();
    Replay recorded =
        jobs.run(
            trace,
            model,
            request.get(Setting.MAX_TIME),
            (semantics, control) -> {
              Replay replay = Regression.check(semantics, trace, control);
              if (semantics.nodes.simulation != null) {
                semantics.nodes.simulation.recheck(
                    replay.status() == Replay.Status.FIXED, () -> {});
              }
              if (replay.status() == Replay.Status.FIXED) {
                others.addAll(StartUps.others(semantics, trace.parameters()));
              }
              return replay;
            });
    for (Map<String, String> parameters : others) {
      Trace moved = trace.with(trace.origin(), parameters);
      Replay replay =
          jobs.run(
              moved,
              model,
              deadline.left(),
              (semantics, control) -> Regression.check(semantics, moved, control));
      if (replay.status() == Replay.Status.REPRODUCED) {
        return replay;
      }
    }
    return recorded;
  }

  /** Searches for violations unlike {@code found}, whose traces must have the same parameters. */
  public OtherViolations.Result searchPast(List<Trace> found, Program model, int most) {
    return jobs.run(
        found.get(0),
        model,
        request.get(Setting.MAX_TIME),
        (semantics, control) ->
            new OtherViolations(semantics, ReducedSearch.auto(), request.settings(), control, most)
                .search(found));
  }

  /**
   * Follows the trace and nothing else.
   *
   * @throws ModelError if the model cannot be run
   */
  public Replay replayExactly(Trace trace, Program model) {
    return jobs.run(
        trace,
        model,
        Setting.FOR_EVER,
        (semantics, control) -> new Replayer(semantics, trace).replay());
  }

  /**
   * Shrinks a trace that reproduces its violation.
   *
   * @throws ModelError if it does not, or the model cannot be run
   * @throws Cancelled if the time runs out, and no shorter trace could be confirmed
   */
  public Minimal shrink(Trace trace, Program model, Duration maxTime, long maxAttempts) {
    return jobs.run(
        trace,
        model,
        maxTime,
        (semantics, control) -> {
          Replayer replayer = new Replayer(semantics, trace);
          Replay replay = replayer.replay();
          if (replay.status() != Replay.Status.REPRODUCED) {
            throw ModelError.nondeterminism(
                "it did not replay: "
                    + Wording.of(Objects.requireNonNullElse(replay.divergence(), replay.reason())));
          }
          Counterexample run = replayer.counterexample();
          Shrinker.Shrunk shrunk = Shrinker.shrink(run, semantics, maxAttempts);
          semantics.handlers.cancelWhen(control::isOverdue);
          Violation violation =
              new TraceBuilder(semantics).hiding(replayer).build(shrunk.run(), trace.origin());
          return new Minimal(
              requireNonNull(violation.trace()),
              violation.reason(),
              new StepKinds(semantics).of(shrunk.run()),
              ThrowPlaces.of(shrunk.run(), semantics),
              shrunk.lengths(),
              shrunk.attempts(),
              shrunk.end());
        });
  }

  /**
   * Returns what the model can tell of a trace. That is only ever an addition, so a failure here
   * gives less and no error.
   */
  public Explanation explain(Trace trace, Program model, Duration maxTime) {
    try {
      return jobs.run(trace, model, maxTime, (semantics, control) -> explain(semantics, trace));
    } catch (ModelError | Cancelled | OutOfMemoryError e) {
      return Explanation.NONE;
    }
  }

  private static Explanation explain(Semantics semantics, Trace trace) {
    Replayer replayer = new Replayer(semantics, trace);
    Replay replay =
        trace.hasInvariant()
            ? replayer.replay()
            : StrictReplay.check(semantics, trace, WhatIf.NOTHING);
    Why why = trace.hasInvariant() ? WhySearch.find(semantics, replayer, replay) : null;
    Map<String, Explanation.Handler> handlers = new HashMap<>();
    for (NodeSpec<?> node : semantics.definition.nodes()) {
      if (!semantics.definition.world().isHidden(node.index())) {
        SourceLines.of(semantics.nodes.classOf(node.index()))
            .ifPresent(handler -> handlers.put(node.name(), handler));
      }
    }
    int property = semantics.definition.indexOfProperty(trace.invariant());
    Set<String> watched =
        property < 0
            ? Set.of()
            : IntStream.of(semantics.properties.nodesReadBy(property))
                .mapToObj(semantics.definition::nameOf)
                .collect(Collectors.toSet());
    return new Explanation(
        replay, why, handlers, watched, semantics.definition.network().keepsAll());
  }

  private static ReplayReport stale(Trace trace, String message, ReplayReport.Mode mode) {
    return new ReplayReport(
        new Replay(
            Replay.Status.STALE,
            Reason.CANNOT_RUN.of(message),
            null,
            trace.withoutSteps(),
            StepMatch.noneReached(trace),
            false),
        mode,
        trace.invariant());
  }

  /** Returns how long the search for a trace's "why" may take. */
  public static Duration explainTime(Trace trace) {
    return trace.start().stream().anyMatch(start -> start.cause().node().equals(World.SERVICES))
        ? EXPLAIN_TIME_OF_SERVICES
        : EXPLAIN_TIME;
  }
}
