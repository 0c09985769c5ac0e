package dev.testlab.benchmarks;

import dev.testlab.internal.model.InputException;
import java.util.List;
import java.util.regex.Pattern;

/** Picks from the history what a run is compared with. */
final class Baseline {
  private Baseline() {}

  /**
   * Returns the latest figures in {@code runs}. Times and allocation count only from this kind of
   * machine, and counts from any.
   *
   * @param only the benchmarks that were to be run
   * @param now what they measured
   */
  static Samples of(List<RunHistory.Entry> runs, String machine, Pattern only, Samples now) {
    Samples baseline = new Samples();
    for (RunHistory.Entry entry : runs) {
      Samples samples = entry.samples();
      entry.gone().forEach(baseline.counts::remove);
      entry.gone().forEach(baseline.nanos::remove);
      baseline.counts.putAll(samples.counts);
      if (entry.machine().equals(machine)) {
        samples.nanos.forEach(
            (name, times) -> {
              if (times.size() >= Verdicts.MIN_FORKS) {
                baseline.nanos.put(name, times);
              }
            });
        baseline.bytes.putAll(samples.bytes);
      }
    }
    // What was not asked for has not gone.
    baseline
        .nanos
        .keySet()
        .removeIf(name -> !now.nanos.containsKey(name) && !only.matcher("." + name).find());
    return baseline;
  }

  /** Returns the runs of the commit named; or with none named, those that did not regress. */
  static List<RunHistory.Entry> runsOf(List<RunHistory.Entry> history, String commit) {
    List<RunHistory.Entry> runs =
        history.stream()
            .filter(run -> commit.isEmpty() ? !run.regressed() : run.commit().startsWith(commit))
            .toList();
    if (runs.isEmpty() && !commit.isEmpty()) {
      throw new InputException(
          "the history has no run of a commit whose hash begins with " + commit);
    }
    return runs;
  }
}
