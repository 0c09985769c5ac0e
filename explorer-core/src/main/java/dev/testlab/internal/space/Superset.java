package dev.testlab.internal.space;

import dev.testlab.internal.codec.Combinations;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.PropertyValues;
import dev.testlab.internal.table.Schedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shows that a property can never be true, where the states that follow are endless only because a
 * timer keeps filling the network or moving a clock that nobody reads.
 *
 * <p>It gives each node every message that is ever sent to it, any number of times and in any
 * order, and fires its timers in any order. That yields more node states than can really occur, so
 * a property that is true of no combination of them is true in no real state.
 */
final class Superset {
  private final Semantics semantics;
  private final int[] start;

  /** The nodes whose clocks are left out. */
  private final BitSet timeless;

  // By node.
  private final List<Set<Local>> locals = new ArrayList<>();
  private final List<Set<Event>> inboxes = new ArrayList<>();

  private final Deque<Step> untried = new ArrayDeque<>();

  private record Step(Local from, Event event) {}

  private Superset(Semantics semantics, int[] start, BitSet timeless) {
    this.semantics = semantics;
    this.start = start;
    this.timeless = timeless;
    for (int node = 0; node < semantics.layout.nodes; node++) {
      locals.add(new LinkedHashSet<>());
      inboxes.add(new LinkedHashSet<>());
    }
  }

  /**
   * Returns true only if no run from {@code start} without a fault makes the property true. It
   * gives up after {@code budget} steps, or as many combinations.
   */
  static boolean rulesOut(Semantics semantics, int property, int[] start, int budget) {
    BitSet timeless = new BitSet();
    if (semantics.definition.world().time != null) {
      timeless.set(0, semantics.layout.nodes);
    }
    while (true) {
      Superset superset = new Superset(semantics, start, timeless);
      try {
        return superset.close(budget) && superset.isNeverTrue(property, budget);
      } catch (ModelError e) {
        // The step may never really occur. Or it read its clock, which the node must then keep;
        // but on virtual time a clock moves between steps too.
        Step failed = superset.untried.peek();
        if (failed == null
            || !timeless.get(failed.from().node)
            || semantics.definition.hasVirtualTime()) {
          return false;
        }
        timeless.clear(failed.from().node);
      }
    }
  }

  private boolean close(int budget) {
    for (int node = 0; node < semantics.layout.nodes; node++) {
      if (!semantics.definition.world().isHidden(node)) {
        add(semantics.table.local(start[Layout.LOCALS + node]));
      }
    }
    for (int place = semantics.layout.messages; place < start[0]; place++) {
      Event message = semantics.table.event(start[place]);
      if (semantics.ends.isOwed(start, message)) {
        post(message);
      }
    }
    for (int tried = 0; !untried.isEmpty(); tried++, untried.remove()) {
      if (tried + untried.size() > budget) {
        return false;
      }
      Step step = untried.element();
      for (Move move : semantics.step(step.from(), step.event()).andSiblings()) {
        if (!move.hasFault() && move.thrown == null) {
          add(move.next);
          semantics.table.events(move.sends).forEach(this::post);
        }
      }
    }
    return true;
  }

  private void add(Local reached) {
    Local local = timeless.get(reached.node) ? withoutTime(reached) : reached;
    if (locals.get(local.node).add(local)) {
      Stream.concat(Stream.of(local.timers), inboxes.get(local.node).stream())
          .forEach(event -> untried.add(new Step(local, event)));
    }
  }

  private void post(Event message) {
    if (inboxes.get(message.receiver).add(message)) {
      locals.get(message.receiver).forEach(local -> untried.add(new Step(local, message)));
    }
  }

  private Local withoutTime(Local local) {
    Extras extras = local.extras.copy();
    extras.clock = Extras.NO_CLOCK;
    extras.schedule = new Schedule(List.of(), List.of(), true);
    Event[] timers =
        Stream.of(local.timers)
            .map(
                timer ->
                    semantics.table.event(timer.kind, timer.sender, timer.receiver, timer.value))
            .sorted(Event.BY_CONTENT)
            .toArray(Event[]::new);
    return semantics.table.with(local, timers, extras);
  }

  private boolean isNeverTrue(int property, int budget) {
    List<List<Local>> choices =
        IntStream.of(semantics.properties.nodesReadBy(property))
            .distinct()
            .mapToObj(this::lookingUnalike)
            .toList();
    int[] state = start.clone();
    Combinations combinations = new Combinations();
    int tried = 0;
    do {
      for (List<Local> ofNode : choices) {
        Local local = ofNode.get(combinations.choose(ofNode.size()));
        state[Layout.LOCALS + local.node] = local.id();
      }
      if (++tried > budget || semantics.properties.truth(property, state, 0) == Truth.TRUE) {
        return false;
      }
    } while (combinations.advance());
    return true;
  }

  private List<Local> lookingUnalike(int node) {
    Map<PropertyValues, Local> byPropertyValues = new HashMap<>();
    locals
        .get(node)
        .forEach(
            local ->
                byPropertyValues.putIfAbsent(semantics.properties.propertyValues(local), local));
    return List.copyOf(byPropertyValues.values());
  }
}
