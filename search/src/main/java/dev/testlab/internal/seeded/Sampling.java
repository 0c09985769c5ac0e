package dev.testlab.internal.seeded;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;
import java.io.Serializable;

/**
 * A seeded search.
 *
 * @param byPriority whether it is {@code pct}, and not {@code random}
 * @param swarm whether each run draws its own odds
 * @param firstSeed the seed of the first run; each later run has the next number
 * @param samples see {@link FailingSeeds}; for a search that keeps going
 */
public record Sampling(boolean byPriority, boolean swarm, long firstSeed, int samples)
    implements Strategy, Serializable {
  /** The steps of one run, where no bound is given. */
  public static final int DEFAULT_STEPS = 1_000;

  /** The runs of a search that has no other end. */
  public static final long DEFAULT_RUNS = 10_000;

  @Override
  public boolean usesVirtualTime() {
    return true;
  }

  @Override
  public Search begin(Semantics semantics, Settings settings, Control control) {
    return new SeededSearch(this, semantics, settings, control);
  }
}
