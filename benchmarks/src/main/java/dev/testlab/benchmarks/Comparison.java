package dev.testlab.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Times Testlab and a peer in turn on each workload, and prints a Markdown table of the medians.
 * Run it with {@code benchmarks/compare}.
 */
public final class Comparison {
  private record Workload(String model, List<String> parameters, Peer peer) {}

  /** {@code root} is the checkout whose launcher runs it. */
  private record Variant(String name, Path root, List<String> options) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "two-phase-commit", List.of("managers=9"), new Peer.Spin("two-phase-commit-9")),
          new Workload(
              "checkout",
              List.of("clients=2", "replicas=3", "retries=2", "restarts=1"),
              new Peer.Spin("checkout-2-3-2-1")),
          new Workload("paxos", List.of("proposers=3", "acceptors=3"), new Peer.Spin("paxos-3-3")),
          new Workload("ledger", List.of("writers=9"), new Peer.HandWritten(9)));

  /**
   * A short run is more at the mercy of a noisy machine, so each of the peer's is followed by
   * several.
   */
  private static final int REPEATS = 3;

  private Comparison() {}

  public static void main(String[] arguments) throws InterruptedException {
    List<String> words = new ArrayList<>(List.of(arguments));
    int runs = 1;
    if (words.size() >= 2 && words.get(0).equals("--runs") && words.get(1).matches("[1-9]\\d?")) {
      runs = Integer.parseInt(words.get(1));
      words.subList(0, 2).clear();
    }
    String release = null;
    if (words.size() >= 2 && words.get(0).equals("--against")) {
      release = words.get(1);
      words.subList(0, 2).clear();
    }
    List<String> names = WORKLOADS.stream().map(Workload::model).toList();
    if (!names.containsAll(words)) {
      System.err.println(
          "usage: benchmarks/compare [--runs N] [--against COMMIT] [WORKLOAD]...   where a workload"
              + " is one of "
              + names);
      System.exit(2);
    }
    System.out.println(
        "| workload | program | states | seconds | speed against the peer | peak MB | bytes a state"
            + " |\n"
            + "|---|---|--:|--:|--:|--:|--:|");
    try {
      List<Variant> variants = variants(release);
      for (Workload workload : WORKLOADS) {
        if (words.isEmpty() || words.contains(workload.model())) {
          compare(workload, variants, runs);
        }
      }
    } catch (IOException e) {
      System.err.println("compare: " + e.getMessage());
      System.exit(1);
    }
  }

  private static List<Variant> variants(@Nullable String release)
      throws IOException, InterruptedException {
    Path here = Path.of("").toAbsolutePath();
    List<Variant> variants =
        new ArrayList<>(
            List.of(
                new Variant("none, 1 thread", here, unreduced(1)),
                new Variant("none, 2 threads", here, unreduced(2)),
                new Variant("default", here, List.of())));
    if (release != null) {
      Path root = Build.of(release).root();
      // The launcher builds on first use, which must not be timed.
      Measurement.of(root, List.of(root.resolve("testlab").toString(), "--version"));
      variants.add(new Variant(release + ": none, 1 thread", root, unreduced(1)));
      variants.add(new Variant(release + ": default", root, List.of()));
    }
    return variants;
  }

  private static List<String> unreduced(int threads) {
    return List.of(
        "--strategy", "exhaustive", "--reduction", "none", "--threads", String.valueOf(threads));
  }

  private static void compare(Workload workload, List<Variant> variants, int runs)
      throws IOException, InterruptedException {
    Path folder =
        Files.createDirectories(Path.of("benchmarks/target/runs", workload.model()))
            .toAbsolutePath();
    List<String> peerCommand = workload.peer().prepare(folder);
    List<Measurement> ofPeer = new ArrayList<>();
    Map<Variant, List<Measurement>> ofTestlab = new LinkedHashMap<>();
    for (int run = 0; run < runs; run++) {
      ofPeer.add(Measurement.of(folder, peerCommand));
      for (int repeat = 0; repeat < REPEATS; repeat++) {
        for (Variant variant : variants) {
          Measurement measured = Measurement.of(folder, command(workload, variant));
          requireEqualCounts(variant, states(measured), workload.peer().states(ofPeer.get(run)));
          ofTestlab.computeIfAbsent(variant, unused -> new ArrayList<>()).add(measured);
        }
      }
    }
    Measurement peer = median(ofPeer);
    String name =
        workload.model()
            + " "
            + workload.parameters().stream()
                .map(parameter -> parameter.replaceAll(".*=", ""))
                .collect(joining(", "));
    printRow(name, workload.peer().name(), workload.peer().states(peer), peer, peer);
    for (Map.Entry<Variant, List<Measurement>> entry : ofTestlab.entrySet()) {
      Measurement own = median(entry.getValue());
      printRow("", entry.getKey().name(), states(own), own, peer);
    }
  }

  private static void requireEqualCounts(Variant variant, long states, long peerStates)
      throws IOException {
    if (variant.options().contains("none") && states != peerStates) {
      throw new IOException("Testlab counted " + states + " states and its peer " + peerStates);
    }
  }

  private static List<String> command(Workload workload, Variant variant) {
    List<String> command =
        new ArrayList<>(
            List.of(
                variant.root().resolve("testlab").toString(),
                "explore",
                workload.model(),
                "--json"));
    command.addAll(variant.options());
    workload.parameters().forEach(parameter -> command.addAll(List.of("-p", parameter)));
    return command;
  }

  private static long states(Measurement run) throws IOException {
    return run.count("\"states\": (\\d+)");
  }

  private static Measurement median(List<Measurement> runs) {
    return runs.stream()
        .sorted(Comparator.comparingDouble(Measurement::seconds))
        .toList()
        .get(runs.size() / 2);
  }

  private static void printRow(
      String workload, String program, long states, Measurement run, Measurement peer) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %,d | %.2f | %.2f | %,d | %,.0f |%n",
        workload,
        program,
        states,
        run.seconds(),
        peer.seconds() / run.seconds(),
        run.peakBytes() >> 20,
        (double) run.peakBytes() / (double) states);
  }
}
