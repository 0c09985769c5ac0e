package dev.testlab.benchmarks;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * The program behind {@code benchmarks/track}. It exits with 1 on a regression, and with 2 if it
 * could not measure, or the two sides have no benchmark in common.
 */
public final class Tracker {
  private static final String USAGE =
      "usage: benchmarks/track [--history FILE] [--baseline COMMIT] [--forks N] [--only PATTERN]"
          + " [--accept]\n"
          + "       benchmarks/track --before COMMIT --after COMMIT [--forks N] [--only PATTERN]";

  private static final Path PAGE = Path.of("benchmarks/target/trend.html");
  private static final int DEFAULT_FORKS = 6;

  /** Where measurements come from. */
  interface Builds {
    /** The empty revision is the working tree. */
    Duel.Side of(String revision) throws IOException, InterruptedException;
  }

  private final Builds builds;
  private final Path page;
  private final PrintStream out;

  @Option(names = "--history")
  private Path historyFile = Path.of("benchmarks/history.json");

  @Option(names = "--baseline")
  private String baselineCommit = "";

  @Option(names = "--forks")
  private @Nullable Integer forks;

  @Option(names = "--only")
  private Pattern only = Pattern.compile(".*");

  @Option(names = "--before")
  private @Nullable String before;

  @Option(names = "--after")
  private @Nullable String after;

  @Option(names = "--accept")
  private boolean accepts;

  Tracker(List<String> arguments, Builds builds, Path page, PrintStream out) {
    this.builds = builds;
    this.page = page;
    this.out = out;
    try {
      new CommandLine(this).setExpandAtFiles(false).parseArgs(arguments.toArray(new String[0]));
    } catch (CommandLine.ParameterException e) {
      throw new InputException(e.getMessage() + "\n" + USAGE, e);
    }
    boolean isDuel = before != null;
    if (isDuel != (after != null) || (isDuel && accepts) || (forks != null && forks < 1)) {
      throw new InputException(USAGE);
    }
    // A duel judges its suspects on further forks.
    if (!isDuel && forks != null && forks < Verdicts.MIN_FORKS) {
      throw new InputException(
          "--forks must be at least " + Verdicts.MIN_FORKS + ", to tell a slowdown from noise");
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    try {
      Builds builds =
          revision ->
              revision.isEmpty() ? new Build(Path.of("").toAbsolutePath()) : Build.of(revision);
      String commit = Build.git("describe", "--always", "--dirty", "--abbrev=40", "--exclude=*");
      System.exit(new Tracker(List.of(arguments), builds, PAGE, System.out).run(commit));
    } catch (IOException | InputException e) {
      System.err.println("track: " + e.getMessage());
      System.exit(2);
    }
  }

  /** Returns the exit code. {@code commit} is that of the working tree. */
  int run(String commit) throws IOException, InterruptedException {
    Judgement judgement = before != null && after != null ? duel(before, after) : track(commit);
    judgement.lines().forEach(out::println);
    if (!judgement.regressions.isEmpty() && before == null) {
      out.println(
          accepts
              ? "accepted: this run is the baseline from now on"
              : "the baseline stays; if the change is meant, run again with --accept");
    }
    out.println("the trend is in " + page);
    return judgement.exitCode(accepts);
  }

  private Judgement duel(String before, String after) throws IOException, InterruptedException {
    Duel duel = new Duel(builds.of(before), builds.of(after));
    Judgement judgement = duel.run(only.pattern(), Objects.requireNonNullElse(forks, 1));
    print(duel.firstAfter, duel.firstBefore);
    List<RunHistory.Entry> sides =
        List.of(
            entry(before, duel.firstBefore, false, List.of()),
            entry(after, duel.firstAfter, false, List.of()));
    AtomicFiles.write(page, TrendPage.render(sides, judgement.regressions));
    return judgement;
  }

  private Judgement track(String commit) throws IOException, InterruptedException {

    List<RunHistory.Entry> history = new ArrayList<>(RunHistory.read(historyFile));
    List<RunHistory.Entry> earlier = Baseline.runsOf(history, baselineCommit);
    Duel.Side build = builds.of("");
    Samples now = new Samples();
    now.add(build.fork("--counts"));
    for (int fork = Objects.requireNonNullElse(forks, DEFAULT_FORKS); fork > 0; fork--) {
      now.add(build.fork(only.pattern()));
    }
    Samples baseline = Baseline.of(earlier, machine(), only, now);
    Judgement judgement = Verdicts.between(baseline, now);
    print(now, baseline);
    history.add(
        entry(
            commit,
            now,
            !judgement.regressions.isEmpty() && !accepts,
            List.copyOf(judgement.gone)));
    RunHistory.write(historyFile, history);
    history.removeIf(entry -> !entry.machine().equals(machine()));
    AtomicFiles.write(page, TrendPage.render(history, judgement.regressions));
    return judgement;
  }

  private static RunHistory.Entry entry(
      String commit, Samples samples, boolean regressed, List<String> gone) {
    return new RunHistory.Entry(
        commit, machine(), LocalDate.now(ZoneOffset.UTC).toString(), samples, regressed, gone);
  }

  /** By its kind, not its name. */
  private static String machine() {
    String processor;
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      processor =
          lines
              .filter(line -> line.startsWith("model name"))
              .map(line -> line.replaceFirst(".*?: ", ""))
              .findFirst()
              .orElse(System.getProperty("os.arch"));
    } catch (IOException notLinux) {
      processor = System.getProperty("os.arch");
    }
    return processor
        + ", "
        + Runtime.getRuntime().availableProcessors()
        + " cores, "
        + System.getProperty("os.name")
        + ", Java "
        + Runtime.version().feature();
  }

  private void print(Samples now, Samples baseline) {
    out.println("| benchmark | µs | bytes allocated | against the baseline |\n|---|--:|--:|--:|");
    for (String name : now.nanos.keySet()) {
      String ratio =
          baseline.nanos.containsKey(name)
              ? String.format(Locale.ROOT, "%.2f", Verdicts.ratio(baseline, now, name))
              : "";
      out.printf(
          Locale.ROOT,
          "| `%s` | %,.1f | %,.0f | %s |%n",
          name,
          now.typical(name) / 1_000,
          now.bytes.get(name),
          ratio);
    }
  }
}
