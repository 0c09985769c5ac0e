package dev.testlab.internal.faults;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Layout;

/**
 * The restarts or the crashes of one group of nodes. They strike between handlers, or inside one.
 */
public record Outages(RestartGroup group, Layout.Counter counter) implements SharedFault {
  /** The ways for restarts to interrupt each other multiply with each one more. */
  public static final int MAX_IN_A_STEP = 3;

  static Outages of(RestartGroup group, Definition definition) {
    String tag =
        (group.downtime() == RestartGroup.Downtime.NONE ? "restarts of " : "crashes of ")
            + definition.nameOf(group.nodes().get(0));
    String name = group.nodes().size() > 1 ? tag + " and others" : tag;
    return new Outages(group, new Layout.Counter(name, tag, group.budget()));
  }

  @Override
  public int unitsSpent(Action action, int node, int interruptions) {
    int units = interruptions + (action == Action.RESTART || action == Action.CRASH ? 1 : 0);
    return units > 0 && group.nodes().contains(node) ? units : 0;
  }

  /** Tells whether one can strike inside a step that has had some already. */
  boolean canInterrupt(int outagesInStep) {
    return group.insideHandlers() && outagesInStep < Math.min(group.budget(), MAX_IN_A_STEP);
  }
}
