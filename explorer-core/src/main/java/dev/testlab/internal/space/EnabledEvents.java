package dev.testlab.internal.space;

import dev.testlab.internal.faults.Faults;
import dev.testlab.internal.hashing.Interner;
import dev.testlab.internal.model.World;
import dev.testlab.internal.node.Nodes;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.StepTable;
import dev.testlab.internal.table.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells which events can happen in a state. Each {@link Semantics} has its own. Hot. */
public final class EnabledEvents {
  private final StepTable table;
  private final Faults faults;
  private final Layout layout;
  private final Wire wire;
  private final Interner<Local> locals;
  private final Interner<Event> events;
  private final World world;
  private final boolean isTimed;
  private final boolean hasConditions;
  private int[] ids = new int[16];

  EnabledEvents(Nodes nodes) {
    this.table = nodes.table;
    this.faults = nodes.faults;
    this.layout = faults.layout;
    this.wire = table.wire;
    this.locals = table.locals;
    this.events = table.events;
    this.world = nodes.definition.world();
    this.isTimed = nodes.definition.hasVirtualTime();
    this.hasConditions = isTimed || faults.hasConditions;
  }

  /** Returns the events that can happen. */
  public List<Event> in(int[] state) {
    int count = list(state, 0);
    List<Event> all = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      all.add(events.get(ids[i]));
    }
    return all;
  }

  /** Time can move on to any later moment, though only those when a timer is due are listed. */
  public boolean has(int[] state, Event event) {
    if (event.kind == Event.Kind.WAIT) {
      return event.number > now(state, 0);
    }
    for (int i = list(state, 0) - 1; i >= 0; i--) {
      if (ids[i] == event.id()) {
        return true;
      }
    }
    return false;
  }

  /** Lists the ids of the events that can happen in {@link #ids}, and returns their count. */
  public int list(int[] states, int at) {
    int room = states[at];
    reserve(room);
    int count = faults.listOutages(states, at, ids);
    Local[] localsById = locals.byId();
    for (int node : table.timedNodes) {
      for (Event timer : localsById[states[at + Layout.LOCALS + node]].ready) {
        reserve(++room);
        ids[count++] = timer.id();
      }
    }
    if (hasConditions) {
      count = meetConditions(states, at, count);
    }
    return wire.deliverable(states, at + layout.messages, at + states[at], ids, count);
  }

  /**
   * Takes out the crashes of nodes that are down and the timers that are not due, and adds
   * partitions and waiting.
   */
  private int meetConditions(int[] states, int at, int listed) {
    int count = 0;
    long nextDue = Long.MAX_VALUE;
    for (int i = 0; i < listed; i++) {
      Event event = events.get(ids[i]);
      long due = isTimed ? dueTime(states, at, event) : 0;
      if (due > 0 && due > now(states, at)) {
        nextDue = Math.min(nextDue, due);
      } else if (event.kind != Event.Kind.CRASH || !stored(states, at, event.receiver).isDown()) {
        ids[count++] = event.id();
      }
    }
    List<Event> partitions = faults.partitions(states, at);
    reserve(count + partitions.size() + states[at] + 1);
    if (nextDue != Long.MAX_VALUE) {
      ids[count++] = waitUntil(nextDue).id();
    }
    for (Event partition : partitions) {
      ids[count++] = partition.id();
    }
    return count;
  }

  private void reserve(int room) {
    if (room > ids.length) {
      ids = Arrays.copyOf(ids, 2 * room);
    }
  }

  /** Valid until the next call of this instance. */
  public int[] ids() {
    return ids;
  }

  /** On virtual time, returns the true time. */
  public long now(int[] states, int at) {
    return stored(states, at, world.timeNode).extras.clock;
  }

  /**
   * On virtual time, returns the true time at which a timer is due; 0 for any event that has no
   * such time.
   */
  public long dueTime(int[] states, int at, Event event) {
    return event.kind != Event.Kind.TIMER || event.number == Event.NO_NUMBER
        ? 0
        : stored(states, at, event.receiver).extras.timeOf(event.number);
  }

  /** Returns the event that moves virtual time on to {@code millis}. */
  public Event waitUntil(long millis) {
    return table.event(Event.Kind.WAIT, world.timeNode, millis);
  }

  private Local stored(int[] states, int at, int node) {
    return locals.get(states[at + Layout.LOCALS + node]);
  }
}
