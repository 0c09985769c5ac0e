package dev.testlab.internal.learned;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.search.ViewLog;
import dev.testlab.internal.semantics.StepTable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Searches a model with and without reductions, and compares the verdicts and the views reached.
 */
public final class Audit implements Strategy {
  private final Strategy reduced;

  public Audit(Strategy reduced) {
    this.reduced = reduced;
  }

  @Override
  public Coverage search(StepTable table, Settings settings, Control control) {
    Settings everything =
        new Settings(
            settings.threads(),
            settings.exact(),
            settings.wide(),
            true,
            settings.maxStates(),
            settings.maxDepth(),
            settings.maxRuns());
    ViewLog viewLog = control.takeViewLog();
    Coverage small = reduced.search(table, everything, control);
    Set<List<Integer>> smallViews = viewLog.views();
    if (small.stop() != Stop.COMPLETE || control.isStopped()) {
      return noted(
          small.endedBy(Objects.requireNonNullElse(control.reason(), small.stop())),
          "the audit compared nothing, because the reduced search did not finish; audit a smaller"
              + " size, with no --max-depth");
    }
    Coverage whole = LevelSearch.UNREDUCED.search(table, everything, control);
    if (whole.stop() != Stop.COMPLETE) {
      return noted(
          whole.with(small.counterexamples(), whole.means()),
          "the audit compared nothing, because the unreduced search did not finish; audit a smaller"
              + " size");
    }
    Set<List<Integer>> wholeViews = viewLog.views();
    if (!violated(small).equals(violated(whole))) {
      throw disagreement(
          "with reductions it violates "
              + violated(small)
              + ", and without them "
              + violated(whole));
    }
    for (List<Integer> view : Stream.concat(wholeViews.stream(), smallViews.stream()).toList()) {
      if (smallViews.contains(view) != wholeViews.contains(view)) {
        throw disagreement(
            "only the "
                + (smallViews.contains(view) ? "reduced" : "unreduced")
                + " search reached some view of "
                + table.definition.properties().get(view.get(0)).name());
      }
    }
    return noted(
        small,
        "the audit passed: the unreduced search, of "
            + whole.states()
            + " states, gave the same verdicts and the same "
            + wholeViews.size()
            + " views");
  }

  private static Set<String> violated(Coverage coverage) {
    return new TreeSet<>(
        coverage.counterexamples().stream().map(Counterexample::invariant).toList());
  }

  private static ModelError disagreement(String what) {
    return new ModelError(
        "the audit failed: "
            + what
            + ". This is a bug in Testlab; please report it with the model, and use --reduction"
            + " none meanwhile");
  }

  private static Coverage noted(Coverage coverage, String note) {
    Coverage.Means means = coverage.means();
    List<String> notes = Stream.concat(means.notes().stream(), Stream.of(note)).toList();
    return coverage.with(
        coverage.counterexamples(),
        new Coverage.Means(
            means.reductions(), means.rounds(), means.keepsDepth(), means.executions(), notes));
  }
}
