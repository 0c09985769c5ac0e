package dev.testlab.live;

import java.util.ArrayList;
import java.util.List;

/** Enumerates the runs of some code, depth first, by giving each run its choices. */
final class Choices {
  private final List<Integer> taken = new ArrayList<>();
  private final List<Integer> counts = new ArrayList<>();
  private int position;

  /** Returns a number below {@code count}. */
  int next(int count) {
    if (position == taken.size()) {
      taken.add(0);
      counts.add(count);
    } else if (counts.get(position) != count) {
      throw new AssertionError("a run with the same choices went another way");
    }
    return taken.get(position++);
  }

  /** Moves on to the next run, and tells whether there is one. */
  boolean advance() {
    position = 0;
    for (int last = taken.size() - 1; last >= 0; last--) {
      if (taken.get(last) + 1 < counts.get(last)) {
        taken.set(last, taken.get(last) + 1);
        return true;
      }
      taken.remove(last);
      counts.remove(last);
    }
    return false;
  }
}
