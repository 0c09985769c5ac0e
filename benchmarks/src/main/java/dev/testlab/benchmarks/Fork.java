package dev.testlab.benchmarks;

import static java.util.Objects.requireNonNull;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * One JVM of the tracker. It runs the benchmarks that match its argument and prints a line for
 * each, or with {@code --counts} prints the exact counts. The tracker of a later commit reads these
 * lines: only add to them.
 */
public final class Fork {
  private static final int WARMUP_MILLIS = 150;
  private static final int MIN_WARMUP_PASSES = 3;
  private static final int MAX_WARMUP_PASSES = 20;

  /** The code is warm once the compiler takes less than this share of a pass. */
  private static final double COMPILING_SHARE = 0.05;

  /** Short, so that the machine's speed is much the same for the other fork's next one. */
  private static final int ITERATION_MILLIS = 25;

  private static final int ITERATIONS = 12;

  private Fork() {}

  public static void main(String[] arguments) throws RunnerException {
    if (arguments[0].equals("--counts")) {
      counts().forEach(System.out::println);
      return;
    }
    System.out.println(Turns.WARMING);
    warmUp(arguments[0]);
    measure(arguments[0], ITERATIONS).forEach(System.out::println);
  }

  /**
   * All benchmarks are warmed before any is timed, since each makes the compiler redo code that
   * they share.
   */
  private static void warmUp(String pattern) throws RunnerException {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (int pass = 1; pass <= MAX_WARMUP_PASSES; pass++) {
      long compiledMillis = compiler.getTotalCompilationTime();
      long startNanos = System.nanoTime();
      new Runner(options(pattern, 1, WARMUP_MILLIS).build()).run();
      double passMillis = (System.nanoTime() - startNanos) / 1e6;
      if (pass >= MIN_WARMUP_PASSES
          && compiler.getTotalCompilationTime() - compiledMillis < COMPILING_SHARE * passMillis) {
        return;
      }
    }
  }

  private static ChainedOptionsBuilder options(String pattern, int iterations, int millis) {
    return new OptionsBuilder()
        .include(pattern)
        .forks(0)
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .warmupIterations(0)
        .measurementIterations(iterations)
        .measurementTime(TimeValue.milliseconds(millis))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  /**
   * Whatever else runs on the machine only ever adds time, so a benchmark's time is that of its
   * fastest iteration.
   */
  static List<String> measure(String pattern, int iterations) throws RunnerException {
    ChainedOptionsBuilder options = options(pattern, iterations, ITERATION_MILLIS);
    if (Boolean.getBoolean(Turns.PROPERTY)) {
      options.addProfiler(Turns.class);
    }
    List<String> lines = new ArrayList<>();
    for (RunResult result : new Runner(options.addProfiler(GCProfiler.class).build()).run()) {
      String name = result.getParams().getBenchmark().replaceAll(".*\\.", "");
      double bytes =
          requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
              .getStatistics()
              .getMin();
      lines.add(
          "time " + name + " " + result.getPrimaryResult().getStatistics().getMin() + " " + bytes);
      lines.add(
          result.getAggregatedResult().getIterationResults().stream()
              .map(iteration -> String.valueOf(iteration.getPrimaryResult().getScore()))
              .collect(Collectors.joining(" ", "iterations " + name + " ", "")));
    }
    return lines;
  }

  static List<String> counts() {
    List<String> lines = new ArrayList<>();
    new TreeMap<>(
            Map.of(
                "unreduced",
                Searches.UNREDUCED,
                "reduced",
                Searches.REDUCED,
                "stateless",
                Searches.STATELESS,
                "random",
                Searches.RANDOM,
                "pct",
                Searches.PCT))
        .forEach(
            (name, workload) -> {
              Iterator<Long> counts = workload.run().iterator();
              List.of("states", "transitions", "handlerCalls")
                  .forEach(what -> lines.add("count " + name + "." + what + " " + counts.next()));
            });
    return lines;
  }
}
