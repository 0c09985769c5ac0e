package dev.testlab.internal.learned;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.semantics.Cancelled;
import dev.testlab.internal.semantics.PartReader;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import dev.testlab.internal.shrink.Shrinker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The exhaustive search with reductions. Its counterexamples are runs of the unreduced system, with
 * no step to spare.
 */
public final class ReducedSearch implements Strategy {
  /** An unreduced search of this many states takes a few hundredths of a second. */
  private static final int STATES_FOR_A_SHORTEST_RUN = 30_000;

  private final Set<Reduction> wanted;
  private final boolean isAuto;
  private final Tuning tuning;

  private ReducedSearch(Set<Reduction> wanted, boolean isAuto, Tuning tuning) {
    this.wanted = wanted;
    this.isAuto = isAuto;
    this.tuning = tuning;
  }

  /** Takes every reduction that is sound for the model and can pay. */
  public static Strategy auto() {
    return new ReducedSearch(EnumSet.allOf(Reduction.class), true, Tuning.DEFAULT);
  }

  /** Takes those of {@code wanted} that are sound for the model. */
  public static Strategy of(Set<Reduction> wanted, Tuning tuning) {
    return new ReducedSearch(Set.copyOf(wanted), false, tuning);
  }

  /** Returns the graph of a round that another process saved. */
  public static Graph graphOf(
      PartReader saved, StepTable table, Settings settings, Control control) {
    return new Rounds(
            table,
            settings,
            control,
            new Plan(Set.of(), false, table, settings, Tuning.DEFAULT),
            false)
        .restore(saved);
  }

  @Override
  public Coverage search(StepTable table, Settings settings, Control control) {
    Plan plan = new Plan(wanted, isAuto, table, settings, tuning);
    Coverage coverage = new Rounds(table, settings, control, plan, isAuto).run();
    if (coverage.counterexamples().isEmpty()) {
      return coverage;
    }
    Semantics semantics = new Semantics(table, control::isOverdue);
    List<Counterexample> runs = new ArrayList<>();
    for (Counterexample run : coverage.counterexamples()) {
      runs.add(Shrinker.minimize(run, semantics));
    }
    if (isAuto && !control.isStopped()) {
      preferShortest(runs, table, control);
    }
    runs.sort(Comparator.comparingInt(run -> run.steps().size()));
    return coverage.with(runs, coverage.means());
  }

  /**
   * A run with no step to spare may still not be the shortest. Where it is cheap, this finds that
   * one.
   */
  private static void preferShortest(List<Counterexample> runs, StepTable table, Control control) {
    int longest = runs.stream().mapToInt(run -> run.steps().size()).max().orElseThrow();
    Settings small =
        new Settings(1, false, false, true, STATES_FOR_A_SHORTEST_RUN, longest, Long.MAX_VALUE);
    try {
      for (Counterexample shortest :
          new LevelSearch(
                  Graph.plain(table, control::isStopped), small, new Control(Long.MAX_VALUE))
              .run()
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
