package dev.testlab.internal.explore;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.model.World;
import dev.testlab.internal.semantics.Layout;
import dev.testlab.internal.semantics.PastLimit;
import dev.testlab.internal.semantics.StepTable;
import java.util.ArrayList;
import java.util.List;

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
    for (String property : isClean ? table.tally.undecided() : List.<String>of()) {
      notes.add(
          property
              + " is unmet where limitTimers ended a run, and "
              + PastLimit.maxStates(definition)
              + " more states without the limit neither made it hold nor showed that it never will;"
              + " raise the limit, or bound what grows");
    }
    if (isClean && definition.restarts().stream().anyMatch(Caveats::outnumbersAStep)) {
      notes.add(
          "at most "
              + Layout.MAX_RESTARTS_IN_A_STEP
              + " restarts come in a row, each in the onStart of the one before;"
              + " crashes(...).recovering() has no such bound");
    }
    if (hasPassed) {
      addVacuous(table, notes);
    }
    return notes;
  }

  private static boolean outnumbersAStep(RestartGroup group) {
    return group.downtime() == RestartGroup.Downtime.NONE
        && group.insideHandlers()
        && group.budget() > Layout.MAX_RESTARTS_IN_A_STEP;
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
