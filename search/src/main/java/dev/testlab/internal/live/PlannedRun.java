package dev.testlab.internal.live;

import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;

/** How each node starts, and the steps after that. */
record PlannedRun(List<Move> starts, List<Move> steps) {
  List<Move> all() {
    List<Move> all = new ArrayList<>(starts);
    all.addAll(steps);
    return all;
  }
}
