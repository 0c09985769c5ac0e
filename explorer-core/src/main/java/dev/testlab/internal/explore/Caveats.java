package dev.testlab.internal.explore;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.model.World;
import dev.testlab.internal.semantics.StepTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a verdict does not cover, for the features that a model uses. */
final class Caveats {
  private Caveats() {}

  /** {@code hasPassed} tells that the search was finished, and found nothing. */
  static List<String> of(StepTable table, boolean isClean, boolean hasPassed) {
    Definition definition = table.definition;
    List<String> notes = new ArrayList<>();
    TimeRules time = definition.world().time;
    if (time != null && !definition.hasVirtualTime()) {
      notes.add(
          "this search has no true time: a clock moves only when a timer of its node fires"
              + (time.pauses == 0 ? "" : ", or in a pause, of which each node has " + time.pauses)
              + ". A seeded search runs on virtual time");
    }
    int timerLimit = definition.world().timerLimit;
    if (isClean && timerLimit > 0) {
      notes.add(
          "limitTimers("
              + timerLimit
              + ") leaves out every run in which a sort of timer fires more often at one node, and"
              + " so every livelock that needs a timer");
    }
    if (isClean
        && definition.network().keepsAll()
        && canLoseMessages(table)
        && (definition.hasLiveness() || definition.has(PropertySpec.Kind.AT_END))) {
      notes.add(
          "under duplicating() no crash or partition loses a message for good, so atEnd and"
              + " liveness count on its arrival");
    }
    if (hasPassed) {
      addVacuous(table, notes);
    }
    return notes;
  }

  private static boolean canLoseMessages(StepTable table) {
    return table.definition.world().partitions > 0
        || IntStream.range(0, table.layout.nodes)
            .anyMatch(node -> table.layout.downtime(node) != RestartGroup.Downtime.NONE);
  }

  private static void addVacuous(StepTable table, List<String> notes) {
    for (PropertySpec property : table.definition.properties()) {
      if (property.kind() == PropertySpec.Kind.LEADS_TO && !table.tally.wasTriggered(property)) {
        notes.add(property.name() + " may be vacuous: its trigger never held without its response");
      }
    }
    if (table.definition.world().historyNode != World.ABSENT && !table.tally.hasCompletion()) {
      notes.add("linearizability is vacuous: no operation was ever completed");
    }
  }
}
