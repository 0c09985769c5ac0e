package dev.testlab.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.files.AtomicFiles;
import dev.testlab.internal.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The program behind {@code benchmarks/track}. It exits with 1 on a regression, and with 2 if it
 * could not measure.
 */
public final class Tracker {
  private static final String USAGE =
      "usage: benchmarks/track [--history FILE] [--baseline COMMIT] [--forks N] [--only PATTERN]\n"
          + "       benchmarks/track --before COMMIT --after COMMIT [--forks N] [--only PATTERN]";
  private static final List<String> OPTIONS =
      List.of("--history", "--baseline", "--forks", "--only", "--before", "--after");
  private static final Path PAGE = Path.of("benchmarks/target/trend.html");

  private final Map<String, String> options = new HashMap<>();

  private Tracker(String[] arguments) {
    for (int i = 0; i < arguments.length; i += 2) {
      if (!OPTIONS.contains(arguments[i]) || i + 1 == arguments.length) {
        throw new InputException("cannot use " + arguments[i] + "\n" + USAGE);
      }
      options.put(arguments[i], arguments[i + 1]);
    }
    if (options.containsKey("--before") != options.containsKey("--after")
        || !options.getOrDefault("--forks", "1").matches("[1-9]\\d?")) {
      throw new InputException(USAGE);
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    try {
      Tracker tracker = new Tracker(arguments);
      List<String> regressions =
          tracker.options.containsKey("--before") ? tracker.duel() : tracker.track();
      regressions.forEach(regression -> System.out.println("REGRESSION " + regression));
      System.out.println(
          (regressions.isEmpty() ? "no regression; " : "") + "the trend is in " + PAGE);
      System.exit(regressions.isEmpty() ? 0 : 1);
    } catch (IOException | InputException e) {
      System.err.println("track: " + e.getMessage());
      System.exit(2);
    }
  }

  private List<String> duel() throws IOException, InterruptedException {
    String before = requireNonNull(options.get("--before"));
    String after = requireNonNull(options.get("--after"));
    Duel duel = new Duel(Build.of(before)::fork, Build.of(after)::fork);
    List<String> regressions = duel.run(pattern(), forks(1));
    print(duel.firstAfter, duel.firstBefore);
    AtomicFiles.write(
        PAGE,
        TrendPage.render(
            List.of(entry(before, duel.firstBefore), entry(after, duel.firstAfter)), regressions));
    return regressions;
  }

  private List<String> track() throws IOException, InterruptedException {
    Path file = Path.of(options.getOrDefault("--history", "benchmarks/history.json"));
    List<RunHistory.Entry> history = new ArrayList<>(RunHistory.read(file));
    Samples baseline = baseline(history);
    Build build = new Build(Path.of("").toAbsolutePath());
    Samples now = new Samples();
    now.add(build.fork("--counts"));
    for (int fork = forks(6); fork > 0; fork--) {
      now.add(build.fork(pattern()));
    }
    List<String> regressions = new ArrayList<>(Verdicts.risenCounts(baseline, now));
    now.nanos.keySet().stream()
        .filter(
            name ->
                baseline.nanos.containsKey(name) && Verdicts.isSlower(baseline, now, name, false))
        .forEach(name -> regressions.add(Verdicts.slower(baseline, now, name)));
    print(now, baseline);
    history.add(
        entry(Build.git("describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"), now));
    RunHistory.write(file, history);
    history.removeIf(entry -> !entry.machine().equals(machine()));
    AtomicFiles.write(PAGE, TrendPage.render(history, regressions));
    return regressions;
  }

  /**
   * The last run of the commit named, or the last of all. Times count only from this machine, and
   * counts from any.
   */
  private Samples baseline(List<RunHistory.Entry> history) {
    String commit = options.getOrDefault("--baseline", "");
    Samples baseline = new Samples();
    for (RunHistory.Entry entry : history) {
      if (entry.commit().startsWith(commit)) {
        baseline.counts.putAll(entry.samples().counts);
        baseline.nanos.putAll(entry.machine().equals(machine()) ? entry.samples().nanos : Map.of());
      }
    }
    if (!commit.isEmpty() && baseline.counts.isEmpty()) {
      throw new InputException(
          "the history has no run of a commit whose hash begins with " + commit);
    }
    return baseline;
  }

  private String pattern() {
    return options.getOrDefault("--only", ".");
  }

  private int forks(int fallback) {
    return Integer.parseInt(options.getOrDefault("--forks", String.valueOf(fallback)));
  }

  private static RunHistory.Entry entry(String commit, Samples samples) {
    return new RunHistory.Entry(
        commit, machine(), LocalDate.now(ZoneOffset.UTC).toString(), samples);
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

  private static void print(Samples now, Samples baseline) {
    System.out.println(
        "| benchmark | µs | bytes allocated | against the baseline |\n|---|--:|--:|--:|");
    for (String name : now.nanos.keySet()) {
      String ratio =
          baseline.nanos.containsKey(name)
              ? String.format(Locale.ROOT, "%.2f", Verdicts.ratio(baseline, now, name))
              : "";
      System.out.printf(
          Locale.ROOT,
          "| `%s` | %,.1f | %,.0f | %s |%n",
          name,
          now.typical(name) / 1_000,
          now.bytes.get(name),
          ratio);
    }
  }
}
