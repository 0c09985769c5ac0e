package dev.testlab.internal.learned;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A reduced search may come to a violation by a long way. This finds a short one. */
final class ShortestRuns {
  /** An unreduced search of this many states takes a few hundredths of a second. */
  private static final int STATES_FOR_A_SHORTEST_RUN = 30_000;

  private ShortestRuns() {}

  /** Takes the steps that they can do without out of a result's counterexamples. */
  static Coverage of(Coverage coverage, boolean isAuto, Semantics searched, Control control) {
    if (coverage.counterexamples().isEmpty() || coverage.stop() == Stop.PAUSED) {
      return coverage;
    }
    Semantics semantics = searched.fork(control::isOverdue);
    List<Counterexample> runs = new ArrayList<>();
    for (Counterexample run : coverage.counterexamples()) {
      runs.add(Shrinker.minimize(run, semantics));
    }
    if (isAuto && !control.isStopped()) {
      preferShortest(runs, semantics, control);
    }
    runs.sort(Comparator.comparingInt(run -> run.steps().size()));
    return coverage.with(runs, coverage.means());
  }

  /**
   * A run with no step to spare may still not be the shortest. Where it is cheap, this finds that
   * one.
   */
  private static void preferShortest(
      List<Counterexample> runs, Semantics semantics, Control control) {
    int longest = runs.stream().mapToInt(run -> run.steps().size()).max().orElseThrow();
    Settings small = Settings.within(STATES_FOR_A_SHORTEST_RUN, longest, Long.MAX_VALUE);
    try {
      for (Counterexample shortest :
          new LevelSearch(
                  Graph.plain(semantics, control::isStopped), small, new Control(Long.MAX_VALUE))
              .finish()
              .counterexamples()) {
        runs.replaceAll(
            run ->
                run.invariant().equals(shortest.invariant())
                        && shortest.steps().size() <= run.steps().size()
                    ? shortest
                    : run);
      }
    } catch (Cancelled e) {
      // Time is up, and the runs at hand will do.
    }
  }
}
