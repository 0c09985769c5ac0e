package dev.testlab.internal.space;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Past;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes locals and events by content, for a {@link PartReader} in any process. Each is written in
 * full once, and as a small number after that.
 */
public final class PartWriter {
  private final Semantics semantics;
  public final Packer out;

  /** Gives ids numbers from 1, as they are met. Hot: it is asked about each int of a state. */
  private static final class Numbers {
    private int[] byId = {};
    private int[] ids = new int[16];
    private int size;

    /** Returns 0 for an id that has not been met. */
    int get(int id) {
      return id < byId.length ? byId[id] : 0;
    }

    /** Returns 0 the first time. */
    int meet(int id) {
      int number = get(id);
      if (number == 0) {
        byId = id < byId.length ? byId : Arrays.copyOf(byId, 2 * id + 16);
        ids = size < ids.length ? ids : Arrays.copyOf(ids, 2 * size);
        ids[size++] = id;
        byId[id] = size;
      }
      return number;
    }

    void clear() {
      while (size > 0) {
        byId[ids[--size]] = 0;
      }
    }
  }

  private final Numbers locals = new Numbers();
  private final Numbers events = new Numbers();
  private final IdentityHashMap<Past, Integer> pasts = new IdentityHashMap<>();

  public PartWriter(Semantics semantics, Packer out) {
    this.semantics = semantics;
    this.out = out;
  }

  /** Makes what follows readable without what came before. */
  public void forget() {
    locals.clear();
    events.clear();
    pasts.clear();
  }

  /** Writes what a reader needs before it can run a handler on any part that exists by now. */
  public void firstUses() {

    out.each(semantics.table.firstUses.steps(), step -> step(step.from(), step.event()));
  }

  public void step(Local from, Event event) {
    local(from);
    event(event);
  }

  /** Writes a move of the step table. */
  public void move(Move move) {
    step(move.from, move.event);
    out.number(requireNonNull(move.from.known(move.event)).andSiblings().indexOf(move));
  }

  /**
   * Puts numbers in the place of a state's ids, and writes those of its parts that are new. A
   * reader needs {@link PartReader#parts} first. Hot.
   */
  public void renumber(int[] states, int at) {
    Layout layout = semantics.layout;
    for (int place = at + Layout.LOCALS; place < at + layout.counters; place++) {
      if (locals.get(states[place]) == 0) {
        out.flag(true);
        local(semantics.table.local(states[place]));
      }
      states[place] = locals.get(states[place]);
    }
    for (int place = at + layout.messages; place < at + states[at]; place++) {
      if (events.get(states[place]) == 0) {
        out.flag(false);
        event(semantics.table.event(states[place]));
      }
      states[place] = events.get(states[place]);
    }
  }

  public void event(Event event) {
    int number = events.meet(event.id());
    out.number(number);
    if (number == 0) {
      out.text(event.kind.name())
          .number(event.sender)
          .number(event.receiver)
          .bytes(event.value)
          .signed(event.number);
    }
  }

  public void local(Local local) {
    int number = locals.meet(local.id());
    out.number(number);
    if (number == 0) {
      content(local);
      past(local.past);
    }
  }

  /** Writes all that tells a local from any other. */
  void content(Local local) {
    out.number(local.node).bytes(local.fields).each(Arrays.asList(local.timers), this::event);
    local.extras.write(out, this::event);
  }

  /** Writes the number of the latest past that is known, and then those after it. */
  private void past(@Nullable Past last) {
    Deque<Past> unknown = new ArrayDeque<>();
    Past known = last;
    for (; known != null && !pasts.containsKey(known); known = known.before) {
      unknown.push(known);
    }
    out.number(known == null ? 0 : requireNonNull(pasts.get(known)));
    out.each(
        unknown,
        past -> {
          pasts.put(past, pasts.size() + 1);
          event(past.event);
          past.extras.write(out, this::event);
          out.number(past.picks.length).ints(past.picks, past.picks.length).fixed(past.outputs);
        });
  }
}
