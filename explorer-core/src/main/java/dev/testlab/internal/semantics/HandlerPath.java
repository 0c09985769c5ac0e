package dev.testlab.internal.semantics;

import java.util.List;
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

  /** Returns what takes a handler down this path, as far as it makes the same choices. */
  Chooser script() {
    return script(picks, run.restart());
  }

  static Chooser script(int[] picks, @Nullable RestartPoint restarts) {
    return new Chooser() {
      private int next;
      private @Nullable RestartPoint restart = restarts;

      @Override
      public int choose(List<?> options) {
        return next < picks.length ? Math.min(picks[next++], options.size() - 1) : 0;
      }

      @Override
      public boolean restartsAt(RestartPoint point) {
        if (restart == null || !restart.isAt(point)) {
          return false;
        }
        restart = restart.then();
        return true;
      }
    };
  }
}
