package dev.testlab.internal.liveness;

import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import org.jspecify.annotations.Nullable;

/**
 * Checks liveness with the unreduced search, ahead of a search that keeps no states and so sees no
 * cycle.
 */
public final class LivenessSearch implements Search {
  private final Search cycles;
  private final Search others;
  private final boolean keepsGoing;
  private @Nullable Coverage first;

  private LivenessSearch(Search cycles, Search others, boolean keepsGoing) {
    this.cycles = cycles;
    this.others = others;
    this.keepsGoing = keepsGoing;
  }

  /** Returns {@code others} with liveness added, for a model that has any. */
  public static Strategy before(Strategy others) {
    return (semantics, settings, control) -> {
      Search search = others.begin(semantics, settings, control);
      return semantics.definition.hasLiveness()
          ? new LivenessSearch(
              UnreducedSearch.STRATEGY.begin(semantics, settings, control),
              search,
              settings.keepGoing())
          : search;
    };
  }

  @Override
  public Coverage advance(long budget) {
    if (first == null) {
      Coverage coverage = cycles.advance(budget);
      if (coverage.stop() != Stop.COMPLETE
          || !(keepsGoing || coverage.counterexamples().isEmpty())) {
        return coverage;
      }
      first = coverage;
    }
    Coverage last = others.advance(budget);
    // The first search was complete, so it has a violation of each property that has any.
    return last.with(first.counterexamples(), last.means());
  }

  @Override
  public void close() {
    cycles.close();
    others.close();
  }
}
