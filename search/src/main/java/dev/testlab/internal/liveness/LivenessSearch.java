package dev.testlab.internal.liveness;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks the liveness properties with a {@link LassoSearch}, and all the others with another
 * search.
 */
public final class LivenessSearch implements Search {
  /** A safety violation is shorter and plainer, so the other search first gets this many states. */
  private static final long HEAD_START = 200_000;

  private final Search others;
  private final LassoSearch lassos;
  private final boolean keepsGoing;

  private long headStart = HEAD_START;
  private Coverage safety = new Statistics(false).soFar(Stop.PAUSED);
  private Stop stop = Stop.PAUSED;

  private LivenessSearch(Search others, Semantics semantics, Settings settings, Control control) {
    this.others = others;
    this.lassos = new LassoSearch(semantics, settings, control);
    this.keepsGoing = settings.keepGoing();
  }

  /** Returns {@code others} with liveness added, for a model that has any. */
  public static Strategy before(Strategy others) {
    return (semantics, settings, control) -> {
      Search search = others.begin(semantics, settings, control);
      return semantics.definition.hasLiveness()
          ? new LivenessSearch(search, semantics, settings, control)
          : search;
    };
  }

  @Override
  public Coverage advance(long budget) {
    if (headStart > 0) {
      long share = Math.min(budget, headStart);
      safety = others.advance(share);
      headStart = isPaused() ? headStart - share : 0;
      if (isPaused() ? headStart > 0 : !safety.counterexamples().isEmpty() && !keepsGoing) {
        return safety.stop() == Stop.COMPLETE ? safety.endedBy(Stop.VIOLATION) : safety;
      }
    }
    stop = stop == Stop.PAUSED ? lassos.advance(budget) : stop;
    // A search that has been stopped returns at once, with what it had found before its pause.
    if (isPaused() && stop != Stop.PAUSED && (lassos.found.isEmpty() || keepsGoing)) {
      safety = others.advance(budget);
      return isPaused() ? safety : merged();
    }
    return merged();
  }

  private boolean isPaused() {
    return safety.stop() == Stop.PAUSED;
  }

  private Coverage merged() {
    Map<String, Counterexample> found = new LinkedHashMap<>(lassos.found);
    safety.counterexamples().forEach(run -> found.put(run.invariant(), run));
    List<Counterexample> runs =
        found.values().stream()
            .sorted(Comparator.comparingInt(run -> run.steps().size()))
            .limit(keepsGoing ? Long.MAX_VALUE : 1)
            .toList();
    Coverage.Means means = safety.means();
    return safety
        .endedBy(stop != Stop.COMPLETE ? stop : isPaused() ? Stop.VIOLATION : safety.stop())
        .with(
            runs,
            new Coverage.Means(
                means.reductions(), means.rounds(), false, means.executions(), means.notes()));
  }

  @Override
  public void close() {
    others.close();
  }
}
