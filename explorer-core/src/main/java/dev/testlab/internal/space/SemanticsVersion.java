package dev.testlab.internal.space;

import dev.testlab.ExternalService;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.KeyedHistory;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.model.World;
import dev.testlab.internal.node.TimerKey;
import dev.testlab.internal.table.Event;
import java.util.Optional;
import java.util.stream.IntStream;

/** Tells which models mean something else than they did when a checkpoint was written. */
public final class SemanticsVersion {
  private SemanticsVersion() {}

  /** A checkpoint of version 1 has each history as a whole. */
  public static boolean checksHistoryByKey(Semantics semantics) {
    int history = semantics.definition.world().historyNode;
    return history != World.ABSENT && semantics.nodes.classOf(history) == KeyedHistory.class;
  }

  /**
   * Says why a search that wrote version 1 of the checkpoint format cannot go on, if it cannot. Ask
   * once the checkpoint's locals and events are in the table, since its timers are looked at too.
   */
  public static Optional<String> changedSinceVersion1(Semantics semantics) {
    Definition definition = semantics.definition;
    if (definition.world().time != null) {
      return Optional.of("under setup.time(), a timer now waits for those with shorter delays");
    } else if (definition.tracksOwedMessages()) {
      return Optional.of(
          "under duplicating(), atEnd and liveness no longer count on a message that has been"
              + " delivered or lost");
    } else if (definition.world().timerLimit > 0 && definition.judgesEnds()) {
      return Optional.of("the search now goes on where limitTimers ends a run");
    } else if (definition.restarts().stream().anyMatch(SemanticsVersion::canStrikeInARow)) {
      return Optional.of("a second restart can now strike in the first one's onStart");
    } else if (definition.has(PropertySpec.Kind.LEADS_TO)) {
      return Optional.of("the trigger of a leadsTo is now evaluated in every state");
    } else if (IntStream.range(0, semantics.layout.nodes)
        .anyMatch(node -> semantics.nodes.classOf(node) == ExternalService.class)) {
      return Optional.of("an ExternalService can now carry out a request after it has timed out");
    }
    return hasTimerWithCollection(semantics)
        ? Optional.of("timers now match by content, whatever the kind of list, set or map")
        : Optional.empty();
  }

  private static boolean canStrikeInARow(RestartGroup group) {
    return group.downtime() == RestartGroup.Downtime.NONE
        && group.insideHandlers()
        && group.budget() > 1;
  }

  private static boolean hasTimerWithCollection(Semantics semantics) {
    Codec codec = new Codec(semantics.nodes.shapes);
    return IntStream.range(0, semantics.table.eventCount())
        .mapToObj(semantics.parts::event)
        .anyMatch(
            event ->
                event.kind == Event.Kind.TIMER
                    && TimerKey.holdsCollection(event, codec, semantics.definition));
  }
}
