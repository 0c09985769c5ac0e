package dev.testlab.internal.stateless;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.List;

/**
 * A move, told without its local: the event, and which of the step's moves it is. Reordering
 * independent turns changes neither.
 */
final class Turn {
  final Event event;
  final int ordinal;

  /** Two turns are dependent if they share one of these bits. See {@link Dependence}. */
  final long resources;

  Turn(Event event, int ordinal, long resources) {
    this.event = event;
    this.ordinal = ordinal;
    this.resources = resources;
  }

  boolean dependsOn(Turn other) {
    return (resources & other.resources) != 0;
  }

  boolean isSameAs(Turn other) {
    return event == other.event && ordinal == other.ordinal;
  }

  Move moveIn(int[] state, Semantics semantics) {
    Move move = semantics.step(state, 0, event);
    for (int i = 0; i < ordinal; i++) {
      move = requireNonNull(move.sibling);
    }
    return move;
  }

  /**
   * Tells where this turn, which is enabled, could lead {@code sequence}: returns its index there
   * if it can be moved to the front, the sequence's size if it is independent of all of it, and
   * otherwise -1.
   */
  int leads(List<Turn> sequence) {
    for (int i = 0; i < sequence.size(); i++) {
      if (dependsOn(sequence.get(i))) {
        return isSameAs(sequence.get(i)) ? i : -1;
      }
    }
    return sequence.size();
  }
}
