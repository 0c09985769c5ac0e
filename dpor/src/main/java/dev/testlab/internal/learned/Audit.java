package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches a model with and without reductions, and compares the verdicts and the views reached.
 */
public final class Audit implements Search {
  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private Search search;
  private @Nullable Coverage small;
  private Set<List<Integer>> smallViews = Set.of();

  private Audit(Strategy reduced, Semantics semantics, Settings settings, Control control) {
    this.semantics = semantics;
    this.settings = settings.keepingOn();
    this.control = control;
    control.logsViews = true;
    this.search = reduced.begin(semantics, this.settings, control);
  }

  public static Strategy of(Strategy reduced) {
    return (semantics, settings, control) -> new Audit(reduced, semantics, settings, control);
  }

  @Override
  public void close() {
    search.close();
  }

  @Override
  public Coverage advance(long budget) {
    Coverage last = search.advance(budget);
    if (last.stop() == Stop.PAUSED) {
      return last;
    } else if (small != null) {
      return compare(small, last);
    } else if (last.stop() != Stop.COMPLETE || control.isStopped()) {
      return last.endedBy(Objects.requireNonNullElse(control.reason(), last.stop()))
          .noting(Note.AUDIT_LACKS_REDUCED.of());
    }
    small = last;
    smallViews = requireNonNull(control.statistics().views);
    search.close();
    search = UnreducedSearch.STRATEGY.begin(semantics, settings, control);
    return advance(budget);
  }

  private Coverage compare(Coverage small, Coverage whole) {
    if (whole.stop() != Stop.COMPLETE) {
      return whole
          .with(small.counterexamples(), whole.means())
          .noting(Note.AUDIT_LACKS_UNREDUCED.of());
    }
    Set<List<Integer>> wholeViews = requireNonNull(control.statistics().views);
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
                + semantics.definition.properties().get(view.get(0)).name());
      }
    }
    return small.noting(Note.AUDIT_PASSED.of(whole.states(), wholeViews.size()));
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
}
