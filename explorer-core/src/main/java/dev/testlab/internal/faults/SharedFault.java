package dev.testlab.internal.faults;

import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;

/** A fault whose budget belongs to the whole run, and so is a counter in each state. */
interface SharedFault {
  Layout.Counter counter();

  /** Returns how much of the budget a step of {@code node} spends. */
  int unitsSpent(Action action, int node, int interruptions);

  /** Returns what this fault can do to a message besides letting it arrive. */
  default Move.Fault fateOf(Event message) {
    return Move.Fault.NONE;
  }
}
