package dev.testlab.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * One JVM of the tracker. It runs the benchmarks that match its argument and prints a line for
 * each, or with {@code --counts} prints the exact counts. The tracker of a later commit reads these
 * lines: only add to them.
 */
public final class Fork {
  private static final int ITERATION_MILLIS = 80;

  private Fork() {}

  public static void main(String[] arguments) throws RunnerException {
    (arguments[0].equals("--counts") ? counts() : measure(arguments[0], 5, ITERATION_MILLIS))
        .forEach(System.out::println);
  }

  /**
   * Whatever else runs on the machine only ever adds time, so a benchmark's time is that of its
   * fastest iteration.
   */
  static List<String> measure(String pattern, int iterations, int millis) throws RunnerException {
    List<String> lines = new ArrayList<>();
    for (RunResult result :
        new Runner(
                new OptionsBuilder()
                    .include(pattern)
                    .forks(0)
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .warmupIterations(iterations - 1)
                    .warmupTime(TimeValue.milliseconds(millis))
                    .measurementIterations(iterations)
                    .measurementTime(TimeValue.milliseconds(millis))
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .run()) {
      String name = result.getParams().getBenchmark().replaceAll(".*\\.", "");
      double bytes =
          requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
              .getStatistics()
              .getMin();
      lines.add(
          "time " + name + " " + result.getPrimaryResult().getStatistics().getMin() + " " + bytes);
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
