package dev.testlab.internal.faults;

import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;

/** The network loses a message, or delivers it and keeps a copy. */
record MessageFault(Layout.Counter counter, Action action) implements SharedFault {
  static List<SharedFault> of(NetworkRules network) {
    List<SharedFault> faults = new ArrayList<>();
    faults.add(
        new MessageFault(new Layout.Counter("drops", "drops", network.maxDrops()), Action.DROP));
    faults.add(
        new MessageFault(
            new Layout.Counter("copies", "copies", network.maxCopies()), Action.DELIVER_AND_KEEP));
    faults.removeIf(fault -> fault.counter().budget() <= 0);
    return faults;
  }

  @Override
  public int unitsSpent(Action taken, int node, int interruptions) {
    return taken == action ? 1 : 0;
  }

  @Override
  public Move.Fault fateOf(Event message) {
    return action.fault();
  }
}
