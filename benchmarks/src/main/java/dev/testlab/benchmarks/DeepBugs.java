package dev.testlab.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Times each strategy to a model's bug, in turn for each of five seeds, and prints a Markdown table
 * of the medians. Run it with {@code benchmarks/deep}.
 */
public final class DeepBugs {
  private static final List<String> MODELS =
      List.of("raft-figure-8", "paxos-accept -p acceptors=5");
  private static final List<String> STRATEGIES =
      List.of("auto", "pct --swarm", "random --swarm", "exhaustive");

  /** Far apart, since a search takes the seeds that follow its first. */
  private static final List<Long> SEEDS =
      List.of(10_000_000L, 20_000_000L, 30_000_000L, 40_000_000L, 50_000_000L);

  private static final int BUDGET_SECONDS = 20;
  private static final Set<Integer> VERDICTS = Set.of(0, 1, 3);

  private DeepBugs() {}

  /** Each argument is a model with its parameters. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println("| model | " + String.join(" | ", STRATEGIES) + " |");
    System.out.println("|---|" + "--:|".repeat(STRATEGIES.size()));
    for (String model : arguments.length == 0 ? MODELS : List.of(arguments)) {
      Map<String, List<Double>> seconds = new LinkedHashMap<>();
      for (long seed : SEEDS) {
        for (String strategy : STRATEGIES) {
          List<Double> times = seconds.computeIfAbsent(strategy, unused -> new ArrayList<>());
          if (!isDecided(strategy, times)) {
            times.add(secondsToTheBug(model, strategy, seed));
          }
        }
      }
      System.out.println(
          seconds.values().stream()
              .map(DeepBugs::median)
              .collect(joining(" | ", "| " + model + " | ", " |")));
    }
  }

  /** An exhaustive search has no seed, and once most seeds have missed, so has the median. */
  private static boolean isDecided(String strategy, List<Double> times) {
    long misses = times.stream().filter(time -> time.isInfinite()).count();
    return strategy.equals("exhaustive") ? !times.isEmpty() : misses > SEEDS.size() / 2;
  }

  /** Returns infinity if the budget ran out. */
  private static double secondsToTheBug(String model, String strategy, long seed)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Path.of("testlab").toAbsolutePath().toString()));
    String line =
        "explore "
            + model
            + " --strategy "
            + strategy
            + " --seed "
            + seed
            + " --max-time "
            + BUDGET_SECONDS
            + "s";
    command.addAll(List.of(line.split(" ")));
    command.addAll(List.of("--json", "--out", "benchmarks/target/runs/deep"));
    Measurement run = Measurement.of(Path.of("").toAbsolutePath(), command, VERDICTS);
    return run.output().contains("\"verdict\": \"violated\"")
        ? run.seconds()
        : Double.POSITIVE_INFINITY;
  }

  private static String median(List<Double> times) {
    double median =
        times.stream().sorted().toList().get(Math.min(times.size() - 1, SEEDS.size() / 2));
    return Double.isInfinite(median) ? "not found" : String.format(Locale.ROOT, "%.1f", median);
  }
}
