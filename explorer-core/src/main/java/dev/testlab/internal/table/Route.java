package dev.testlab.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The choices and restarts of one run of a handler. */
@SuppressWarnings("ArrayRecordComponent")
public record Route(int[] picks, @Nullable RestartPoint restarts) {
  /** That of a step with nothing to decide. */
  public static final Route ONLY = new Route(new int[0], null);

  /** Returns what takes a handler this way, as far as it makes the same choices. */
  public Chooser chooser() {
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
