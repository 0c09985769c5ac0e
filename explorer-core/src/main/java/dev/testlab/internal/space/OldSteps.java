package dev.testlab.internal.space;

import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Puts the steps of a checkpoint of version 1 through the checks that its search did not make. The
 * checkpoint does not say which steps were taken, so each of its locals meets each event of its
 * node.
 */
public final class OldSteps {
  private static final long MAX_STEPS = 5_000_000;

  private OldSteps() {}

  /** Says why the search cannot go on from the locals and events in the table, if it cannot. */
  public static Optional<String> findChange(Semantics semantics, Set<Integer> nodesThatHang) {
    Optional<String> change = SemanticsVersion.changedSinceVersion1(semantics);
    if (change.isPresent()) {
      return change;
    } else if (semantics.definition.hasOpaqueNodes()) {
      return Optional.of("the threads, clocks and hash orders of an opaque node are now explored");
    } else if (!nodesThatHang.isEmpty()) {
      return Optional.of("a handler hangs on a step that had to be checked");
    }
    List<List<Event>> inboxes = inboxes(semantics);
    int locals = semantics.table.localCount();
    if (IntStream.range(0, locals)
            .mapToLong(id -> inboxes.get(semantics.table.local(id).node).size())
            .sum()
        > MAX_STEPS) {
      return Optional.of("it has too many steps to check again");
    }
    for (int id = 0; id < locals && change.isEmpty(); id++) {
      change =
          findChange(
              semantics, semantics.table.local(id), inboxes.get(semantics.table.local(id).node));
    }
    if (change.isPresent()) {
      return change;
    }
    SharedRecheck.run(semantics);
    return semantics.nodes.shapes.hasMetWhatVersion1Merged()
        ? Optional.of("its states hold shared objects or kinds of list that copies now keep apart")
        : Optional.empty();
  }

  private static List<List<Event>> inboxes(Semantics semantics) {
    List<List<Event>> inboxes = new ArrayList<>();
    for (int node = 0; node < semantics.layout.nodes; node++) {
      inboxes.add(
          new ArrayList<>(
              semantics.faults.canRestart(node)
                  ? List.of(semantics.faults.restart(node))
                  : List.of()));
    }
    for (int id = 0; id < semantics.table.eventCount(); id++) {
      Event event = semantics.table.event(id);
      if (event.kind == Event.Kind.MESSAGE
          && !semantics.definition.world().isHidden(event.receiver)) {
        inboxes.get(event.receiver).add(event);
      }
    }
    return inboxes;
  }

  private static Optional<String> findChange(Semantics semantics, Local local, List<Event> inbox) {
    List<Event> events = new ArrayList<>(List.of(local.timers));
    events.addAll(local.isUnborn() ? List.of(semantics.table.start(local.node)) : inbox);
    events.removeIf(event -> event.kind == Event.Kind.CRASH && local.isDown());
    for (Event event : events) {
      boolean isRefused =
          semantics.speculate(local, event).andSiblings().stream()
              .anyMatch(move -> UnsupportedOperationException.class.getName().equals(move.thrown));
      if (semantics.nodes.hasOpenChoices || isRefused) {
        return Optional.of(
            semantics.describer().step(event)
                + (isRefused
                    ? " may change an immutable collection"
                    : " now has a choice of hash orders or random values"));
      }
    }
    return Optional.empty();
  }
}
