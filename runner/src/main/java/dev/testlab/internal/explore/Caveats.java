package dev.testlab.internal.explore;

import dev.testlab.internal.faults.Outages;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.model.World;
import dev.testlab.internal.node.Simulation;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.PastLimit;
import dev.testlab.internal.space.Semantics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What a verdict does not cover, for the features that a model uses. */
final class Caveats {
  private Caveats() {}

  static List<Statement> of(Semantics semantics, Coverage coverage, boolean isClean) {
    Definition definition = semantics.definition;
    List<Statement> notes = new ArrayList<>();
    TimeRules time = definition.world().time;
    if (time != null
        && !definition.hasVirtualTime()
        && definition.nodes().size() > (definition.hasServices() ? 1 : 0)) {
      notes.add(
          time.pauses == 0 ? Note.NO_TRUE_TIME.of() : Note.NO_TRUE_TIME_BUT_PAUSES.of(time.pauses));
    }
    int timerLimit = definition.world().timerLimit;
    if (isClean && timerLimit > 0) {
      notes.add(Note.TIMERS_ARE_LIMITED.of(timerLimit));
    }
    for (String property : isClean ? semantics.tally.undecided() : List.<String>of()) {
      notes.add(Note.UNDECIDED_PAST_LIMIT.of(property, PastLimit.maxStates(definition)));
    }
    if (isClean && definition.restarts().stream().anyMatch(Caveats::outnumbersAStep)) {
      notes.add(Note.RESTARTS_IN_A_ROW.of(Outages.MAX_IN_A_STEP));
    }
    semantics.nodes.watch.refusedClosings.forEach(
        (node, what) -> notes.add(Note.CLOSING_WAS_REFUSED.of(node, what)));
    if (semantics.nodes.simulation != null) {
      addServices(semantics.nodes.simulation.bounds(), isClean, notes);
    }
    if (isClean && coverage.stop().isFinished()) {
      addVacuous(semantics, notes);
    }
    if (isClean && coverage.stop() == Stop.COMPLETE && definition.hasAssumptions()) {
      IntStream.of(definition.propertiesOf(kind -> kind == PropertySpec.Kind.EVENTUALLY))
          .filter(property -> !coverage.reached().get(property))
          .forEach(
              property ->
                  notes.add(
                      Note.NEVER_MET_WITHIN_THE_BOUND.of(
                          definition.properties().get(property).name())));
    }
    return notes;
  }

  private static boolean outnumbersAStep(RestartGroup group) {
    return group.downtime() == RestartGroup.Downtime.NONE
        && group.insideHandlers()
        && group.budget() > Outages.MAX_IN_A_STEP;
  }

  private static void addVacuous(Semantics semantics, List<Statement> notes) {
    for (PropertySpec property : semantics.definition.properties()) {
      if (property.kind() == PropertySpec.Kind.LEADS_TO
          && !semantics.tally.wasTriggered(property)) {
        notes.add(Note.NEVER_TRIGGERED.of(property.name()));
      }
    }
    if (semantics.definition.world().historyNode != World.ABSENT
        && !semantics.tally.hasCompletion) {
      notes.add(Note.NO_OPERATION_COMPLETED.of());
    }
  }

  private static void addServices(
      Simulation.Bounds bounds, boolean isClean, List<Statement> notes) {
    notes.addAll(
        bounds.engine().isEmpty() ? List.of() : List.of(Note.DATABASE.of(bounds.engine())));
    notes.add(Note.APPS_BUILT.of(bounds.builds()));
    notes.addAll(bounds.keepsHistory() ? List.of(Note.APP_HAS_HISTORY.of()) : List.of());
    if (isClean) {
      bounds.ticks().forEach((app, ticks) -> notes.add(Note.TICKS_ARE_LIMITED.of(app, ticks)));
      bounds.polls().forEach(line -> notes.add(Note.ENDLESS_POLL.of(line)));
      notes.addAll(bounds.lacksPauses() ? List.of(Note.NO_PAUSES.of()) : List.of());
      notes.addAll(
          bounds.leavesFaultsUncompared() ? List.of(Note.FAULTS_NOT_COMPARED.of()) : List.of());
    }
  }
}
