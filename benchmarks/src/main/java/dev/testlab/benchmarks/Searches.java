package dev.testlab.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.replay.TraceBuilder;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.stateless.StatelessSearch;
import dev.testlab.internal.table.Watch;
import dev.testlab.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Whole searches on one thread, each with a new step table, and what follows a failure. */
@State(Scope.Thread)
public class Searches {
  private final Semantics buggy = semanticsOf("kafka-truncation", Map.of());
  private final Counterexample found;
  private final Trace trace;

  /** A search that is also counted. */
  record Workload(String model, Map<String, String> parameters, Strategy strategy, long runs) {
    /** Returns its states, transitions and handler calls. */
    List<Long> run() {
      Semantics semantics = semanticsOf(model, parameters);
      Coverage coverage = strategy.search(semantics, settings(runs), new Control(Long.MAX_VALUE));
      return List.of(coverage.states(), coverage.transitions(), semantics.nodes.handlerCalls.sum());
    }
  }

  static final Workload UNREDUCED = new Workload("paxos", Map.of(), UnreducedSearch.STRATEGY, 1);
  static final Workload REDUCED =
      new Workload("checkout", Map.of("clients", "2", "retries", "1"), ReducedSearch.auto(), 1);
  static final Workload STATELESS =
      new Workload("ledger", Map.of("writers", "6"), StatelessSearch.STRATEGY, Long.MAX_VALUE);
  static final Workload RANDOM =
      new Workload("raft-election", Map.of("terms", "3"), new Sampling(false, true, 0, 1), 500);
  static final Workload PCT =
      new Workload("raft-election", Map.of("terms", "3"), new Sampling(true, true, 0, 1), 500);

  public Searches() {
    found =
        new Sampling(false, false, 0, 1)
            .search(buggy, settings(1_000_000), new Control(Long.MAX_VALUE))
            .counterexamples()
            .get(0);
    trace =
        requireNonNull(
            new TraceBuilder(buggy).build(found, new Trace.Origin("", "", null, null)).trace());
  }

  public static Semantics semanticsOf(String model, Map<String, String> parameters) {
    Program program = ModelLoader.load(model, List.of()).program();
    return Semantics.of(() -> Definition.of(program, parameters, Map.of(), false), new Watch());
  }

  public static Settings settings(long runs) {
    return new Settings(1, false, false, false, Long.MAX_VALUE, Integer.MAX_VALUE, runs);
  }

  @Benchmark
  public Object unreduced() {
    return UNREDUCED.run();
  }

  @Benchmark
  public Object reduced() {
    return REDUCED.run();
  }

  @Benchmark
  public Object stateless() {
    return STATELESS.run();
  }

  @Benchmark
  public Object random() {
    return RANDOM.run();
  }

  @Benchmark
  public Object pct() {
    return PCT.run();
  }

  @Benchmark
  public Object replay() {
    return new Replayer(buggy, trace).replay();
  }

  @Benchmark
  public Object shrink() {
    return Shrinker.shrink(found, buggy, Long.MAX_VALUE);
  }
}
