package dev.testlab.internal.semantics;

import org.jspecify.annotations.Nullable;

/** One way through a handler's choices, and the outcome that it stands for. */
final class HandlerPath {
  final Execution run;
  final int[] picks;
  final @Nullable Openings openings;

  /** Differs from the run's own only where {@link StepPaths} has settled its open choices. */
  Outcome outcome;

  /**
   * Whether other paths stand for it, as the shortest and the longest delay do for those between.
   */
  boolean isLeftOut;

  HandlerPath(Execution run, int[] picks, @Nullable Openings openings) {
    this.run = run;
    this.picks = picks;
    this.openings = openings;
    this.outcome = run.outcome();
  }

  Route route() {
    return new Route(picks, run.restart());
  }
}
