package dev.testlab.internal.shrink;

import dev.testlab.internal.search.Goal;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** Keeps the steps that the violation can have heard of: its causal past. */
final class CausalSlice {
  private CausalSlice() {}

  static List<Move> of(List<Move> steps, Goal goal, Semantics semantics) {
    BitSet nodes = new BitSet();
    List<Integer> messages = new ArrayList<>();
    Deque<Move> kept = new ArrayDeque<>();
    for (int i = steps.size() - 1; i >= 0; i--) {
      Move move = steps.get(i);
      boolean matters =
          kept.isEmpty()
              || !move.reports.isEmpty()
              || semantics.definition.world().isHidden(move.from.node)
              || nodes.get(move.from.node)
              || (goal.property >= 0
                  && semantics.properties.sees(goal.property, move.from, move.next));
      for (Integer sent : move.sends) {
        matters |= messages.remove(sent);
      }
      if (matters) {
        kept.addFirst(move);
        nodes.set(move.from.node);
        messages.add(move.event.id());
      }
    }
    return List.copyOf(kept);
  }
}
