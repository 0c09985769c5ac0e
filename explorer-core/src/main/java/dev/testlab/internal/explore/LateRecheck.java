package dev.testlab.internal.explore;

import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Semantics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs steps of the table, and the properties' views, once more when the search is over. Two runs
 * in a row agree on a slow clock, on a static that another handler sets later, and half the time on
 * a coin.
 */
public final class LateRecheck {
  private static final int MAX_STEPS = 2_048;

  /** A small table is run over and over, until about this many runs are made. */
  private static final int MIN_RUNS = 256;

  private static final int MAX_REPEATS = 24;

  /** Slow handlers must not stretch a budget. */
  private static final Duration MAX_TIME = Duration.ofSeconds(1);

  private LateRecheck() {}

  public static void run(Semantics semantics) {
    List<Move> steps = new ArrayList<>();
    for (int id = 0; id < semantics.table.localCount() && steps.size() < MAX_STEPS; id++) {
      steps.addAll(semantics.table.local(id).knownSteps());
    }
    long start = System.nanoTime();
    int repeats = Math.min(MAX_REPEATS, 1 + MIN_RUNS / Math.max(1, steps.size()));
    for (int i = 0;
        i < repeats * steps.size() && System.nanoTime() - start < MAX_TIME.toNanos();
        i++) {
      semantics.steps.recheck(steps.get(i % steps.size()), 1);
    }
    for (int id = 0; id < Math.min(MIN_RUNS, semantics.table.localCount()); id++) {
      semantics.properties.recheck(semantics.table.local(id));
    }
  }
}
