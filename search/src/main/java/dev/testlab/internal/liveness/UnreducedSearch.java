package dev.testlab.internal.liveness;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;

/** The plain exhaustive search: every move of every state, and every kind of property. */
public final class UnreducedSearch implements Search {
  public static final Strategy STRATEGY = UnreducedSearch::new;

  private final Semantics semantics;
  private final Cycles cycles;
  private final Search walk;

  private UnreducedSearch(Semantics semantics, Settings settings, Control control) {
    this.semantics = semantics;
    this.cycles = new Cycles(semantics, settings, control);
    this.walk = cycles.walk(Graph.plain(semantics, control::isStopped), settings);
  }

  @Override
  public Coverage advance(long budget) {
    Coverage coverage = walk.advance(budget);
    return coverage.with(
        coverage.counterexamples().stream().map(this::closed).toList(), coverage.means());
  }

  private Counterexample closed(Counterexample run) {
    boolean isLiveness = new Goal(semantics, run.invariant()).isLiveness();
    return isLiveness ? cycles.close(run).orElseThrow() : run;
  }

  @Override
  public void close() {
    walk.close();
  }
}
