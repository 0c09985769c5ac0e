package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a task that polls. It has made the same requests and got the same replies twice in a row,
 * and goes on doing so for as long as it gets those replies. Then its loop is a cycle of positions.
 */
final class Polls {
  private static final int MAX_LOOP_REQUESTS = 24;

  /** A loop that gives up before so many rounds is followed to its end, round by round. */
  private static final int ROUNDS = 1_000;

  private Polls() {}

  /**
   * Returns the earlier position that {@code last} repeats; or {@code last} itself if the task had
   * to be run on to tell that there is none; or else null.
   *
   * @param runOn gives the task, which is at {@code last}, a reply and returns its next request
   */
  static @Nullable Position loopOf(Position last, Function<Reply, Request> runOn) {
    List<Position> recent = new ArrayList<>();
    for (Position at = last;
        at.before != null && recent.size() < 2 * MAX_LOOP_REQUESTS;
        at = at.before) {
      recent.add(at);
    }
    int known = requireNonNull(last.before).boundedLoop;
    if (known > 0 && known < recent.size() && areAlike(last, recent.get(known))) {
      last.boundedLoop = known;
      return null;
    }
    for (int length = 1;
        2 * length <= recent.size() && requireNonNull(last.request).isStep();
        length++) {
      int period = length;
      List<Position> loop = recent.subList(0, length);
      if (IntStream.range(0, length).allMatch(i -> areAlike(recent.get(i), recent.get(i + period)))
          && loop.stream().mapToLong(at -> at.change).sum() == 0) {
        if (!goesOn(loop, runOn)) {
          last.boundedLoop = length;
          return last;
        }
        recent.subList(1, length + 1).forEach(at -> at.isPolling = true);
        return recent.get(length);
      }
    }
    return null;
  }

  private static boolean areAlike(Position one, Position other) {
    return one.key == other.key
        && one.change == other.change
        && one.line.equals(other.line)
        && requireNonNull(one.request).digest() == requireNonNull(other.request).digest();
  }

  /** {@code loop} has the latest position first. */
  private static boolean goesOn(List<Position> loop, Function<Reply, Request> runOn) {
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = loop.size() - 1; i >= 0; i--) {
        if (runOn.apply(loop.get(i).reply).digest()
            != requireNonNull(loop.get(i).request).digest()) {
          return false;
        }
      }
    }
    return true;
  }
}
