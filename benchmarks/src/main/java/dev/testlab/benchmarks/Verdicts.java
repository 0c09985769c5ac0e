package dev.testlab.benchmarks;

import java.util.List;
import java.util.Locale;
import org.apache.commons.math3.stat.inference.TTest;

/** Says what has become worse between two builds. */
final class Verdicts {
  /** A slowdown counts only above this ratio. */
  static final double MIN_RATIO = 1.10;

  /**
   * And only if chance alone would give it this seldom. It is small, since there are many
   * benchmarks and several looks.
   */
  private static final double SIGNIFICANCE = 0.002;

  /** With fewer, the test of significance is impossible or next to blind. */
  static final int MIN_FORKS = 3;

  private Verdicts() {}

  /** Compares two runs that were measured apart. */
  static Judgement between(Samples before, Samples after) {
    Judgement judgement = new Judgement(before, after);
    for (String name : judgement.timed) {
      if (isSlower(before, after, name, false)) {
        judgement.regressions.add(slower(before, after, name));
      } else if (ratio(before, after, name) > MIN_RATIO) {
        judgement.undecided.add(slower(before, after, name));
      }
    }
    return judgement;
  }

  /** With {@code paired}, each fork of one build ran beside the same fork of the other. */
  static boolean isSlower(Samples before, Samples after, String benchmark, boolean paired) {
    double[] then = before.logs(benchmark);
    double[] now = after.logs(benchmark);
    if (then.length < 2 || now.length < 2 || ratio(before, after, benchmark) <= MIN_RATIO) {
      return false;
    }
    return (paired ? new TTest().pairedTTest(then, now) : new TTest().tTest(then, now)) / 2
        < SIGNIFICANCE;
  }

  static double ratio(Samples before, Samples after, String benchmark) {
    return after.typical(benchmark) / before.typical(benchmark);
  }

  static List<String> risenCounts(Samples before, Samples after) {
    return after.counts.entrySet().stream()
        .filter(
            count -> count.getValue() > before.counts.getOrDefault(count.getKey(), Long.MAX_VALUE))
        .map(
            count ->
                count.getKey()
                    + " rose from "
                    + before.counts.get(count.getKey())
                    + " to "
                    + count.getValue())
        .toList();
  }

  static String slower(Samples before, Samples after, String benchmark) {
    return String.format(
        Locale.ROOT,
        "%s takes %.2f times as long, over %d forks",
        benchmark,
        ratio(before, after, benchmark),
        after.logs(benchmark).length);
  }
}
