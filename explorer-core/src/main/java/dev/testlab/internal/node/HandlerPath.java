package dev.testlab.internal.node;

import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.table.Route;
import org.jspecify.annotations.Nullable;

/** One way through a handler's choices, and the outcome that it stands for. */
public final class HandlerPath {
  public final Execution run;
  final int[] picks;
  final @Nullable Openings openings;

  /** Differs from the run's own only where {@link StepPaths} has settled its open choices. */
  public Outcome outcome;

  /**
   * Whether other paths stand for it, as the shortest and the longest delay do for those between.
   */
  public boolean isLeftOut;

  HandlerPath(Execution run, int[] picks, @Nullable Openings openings) {
    this.run = run;
    this.picks = picks;
    this.openings = openings;
    this.outcome = run.outcome();
  }

  public Route route() {
    return new Route(picks, run.restart());
  }
}
