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

/**
 * Tells which events can happen in a state; none can outside the assumptions. Each {@link
 * Semantics} has its own. Hot.
 */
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
  private final Assumptions assumptions;
  private final boolean hasAssumptions;
  private int[] ids = new int[16];
  private final ReadyTimers timers = new ReadyTimers();

  EnabledEvents(Nodes nodes, Assumptions assumptions) {
    this.assumptions = assumptions;
    this.hasAssumptions = nodes.definition.hasAssumptions();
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
      return event.number > now(state, 0) && !assumptions.exclude(state, 0);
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
    return append(states, at, 0);
  }

  /** Lists those of each parent in turn, and puts where each one's end into {@code ends}. */
  int listAll(Parents parents, int[] ends) {
    int count = 0;
    for (int parent = 0; parent < parents.size; parent++) {
      count = append(parents.states, parents.starts[parent], count);
      ends[parent] = count;
    }
    return count;
  }

  private int append(int[] states, int at, int from) {
    if (hasAssumptions && assumptions.exclude(states, at)) {
      return from;
    }
    int[] timedNodes = table.timedNodes;
    int room = from + states[at] + ReadyTimers.PACKED * timedNodes.length;
    reserve(room);
    int count = faults.listOutages(states, at, ids, from);
    for (int node : timedNodes) {
      int local = states[at + Layout.LOCALS + node];
      int listed = timers.list(local, ids, count);
      if (listed < 0) {
        Event[] ready = locals.get(local).ready;
        room += ready.length;
        reserve(room);
        listed = timers.learn(local, ready, ids, count);
      }
      count += listed;
    }
    if (hasConditions) {
      count = meetConditions(states, at, from, count);
    }
    return wire.deliverable(states, at + layout.messages, at + states[at], ids, count);
  }

  /**
   * Takes out the crashes of nodes that are down and the timers that are not due, and adds
   * partitions and waiting.
   */
  private int meetConditions(int[] states, int at, int from, int listed) {
    int count = from;
    long nextDue = Long.MAX_VALUE;
    for (int i = from; i < listed; i++) {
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

  void forgetLocals() {
    timers.clear();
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
