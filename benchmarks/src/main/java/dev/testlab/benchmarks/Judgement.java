package dev.testlab.benchmarks;

import dev.testlab.internal.reports.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** What came of comparing two builds, and what could not be compared. */
final class Judgement {
  /** A smaller change of allocation is the compiler's doing, or the harness's. */
  private static final int MIN_CHANGE_BYTES = 64;

  final List<String> regressions = new ArrayList<>();

  /** Slowdowns that were neither shown nor ruled out. */
  final List<String> undecided = new ArrayList<>();

  /** The benchmarks that both sides have timed. */
  final Set<String> timed;

  /** The benchmarks and counts that only the earlier side has. */
  final Set<String> gone = new TreeSet<>();

  private final List<String> notes = new ArrayList<>();
  private final int counted;
  private final boolean hasNoBenchmarkInCommon;

  /** Judges all but the times, which each way of measuring tests in its own way. */
  Judgement(Samples before, Samples after) {
    timed = common("times", before.nanos.keySet(), after.nanos.keySet());
    counted = common("counts", before.counts.keySet(), after.counts.keySet()).size();
    hasNoBenchmarkInCommon = timed.isEmpty() && !before.nanos.isEmpty();
    regressions.addAll(Verdicts.risenCounts(before, after));
    if (!gone.isEmpty()) {
      notes.add("gone since the baseline: " + String.join(", ", gone));
    }
    after.bytes.forEach(
        (name, now) -> {
          double then = before.bytes.getOrDefault(name, now);
          if (Math.abs(now - then) >= MIN_CHANGE_BYTES
              && Math.max(now, then) > Verdicts.MIN_RATIO * Math.min(now, then)) {
            notes.add(
                String.format(
                    Locale.ROOT, "allocation: %s went from %,.0f to %,.0f bytes", name, then, now));
          }
        });
  }

  private Set<String> common(String what, Set<String> before, Set<String> after) {
    before.stream().filter(name -> !after.contains(name)).forEach(gone::add);
    List<String> added = after.stream().filter(name -> !before.contains(name)).toList();
    if (!added.isEmpty()) {
      notes.add("not compared: the baseline has no " + what + " of " + String.join(", ", added));
    }
    Set<String> common = new TreeSet<>(after);
    common.retainAll(before);
    return common;
  }

  /** The last line is the summary. */
  List<String> lines() {
    List<String> lines = new ArrayList<>(notes);
    undecided.forEach(suspect -> lines.add("undecided: " + suspect));
    regressions.forEach(regression -> lines.add("REGRESSION " + regression));
    lines.add(summary());
    return lines;
  }

  private String summary() {
    if (timed.isEmpty() && counted == 0 && !hasNoBenchmarkInCommon) {
      return "nothing was compared: there is no baseline yet";
    }
    String found =
        regressions.isEmpty() ? "no regression" : Text.count(regressions.size(), "regression");
    if (timed.isEmpty()) {
      return "no time was compared: "
          + (hasNoBenchmarkInCommon
              ? "the two sides have no benchmark in common"
              : "the baseline has none of these from this kind of machine")
          + (counted == 0 ? "" : "; " + found + " in " + Text.count(counted, "count"));
    }
    return found
        + " in "
        + Text.count(timed.size(), "time")
        + " and "
        + Text.count(counted, "count")
        + (undecided.isEmpty() ? "" : "; " + undecided.size() + " undecided");
  }

  int exitCode(boolean acceptsRegressions) {
    return !regressions.isEmpty() && !acceptsRegressions ? 1 : hasNoBenchmarkInCommon ? 2 : 0;
  }
}
