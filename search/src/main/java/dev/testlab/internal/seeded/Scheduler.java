package dev.testlab.internal.seeded;

import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.List;

/** Decides, in one run, which delivery or timer comes next. Faults are not its business. */
interface Scheduler {
  /**
   * Picks one of {@code pending}, which is never empty. Its order differs between runs, and must
   * not matter.
   */
  Event pick(List<Event> pending, int step);

  /** Returns, once, the events that it has put behind all others. */
  default List<Event> takeDemoted() {
    return List.of();
  }

  /** Learns of each step taken, faults included. */
  default void took(Move move) {}
}
