package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.packing.Packer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes locals and events by content, for a {@link PartReader} in any process. Each is written in
 * full once, and as a small number after that.
 */
public final class PartWriter {
  private final StepTable table;
  public final Packer out;
  private final Numbering locals = new Numbering();
  private final Numbering events = new Numbering();
  private final IdentityHashMap<Past, Integer> pasts = new IdentityHashMap<>();

  /** Numbers ids from 1, as they are met. */
  private static final class Numbering {
    private int[] byId = {};
    private int[] ids = new int[16];
    private int size;

    /** Returns 0 for an id that has not been met. */
    int numberOf(int id) {
      return id < byId.length ? byId[id] : 0;
    }

    /** Returns 0 the first time. */
    int meet(int id) {
      if (numberOf(id) != 0) {
        return byId[id];
      }
      byId = id < byId.length ? byId : Arrays.copyOf(byId, id + id / 2 + 16);
      ids = size < ids.length ? ids : Arrays.copyOf(ids, size + size / 2);
      ids[size++] = id;
      byId[id] = size;
      return 0;
    }

    void clear() {
      while (size > 0) {
        byId[ids[--size]] = 0;
      }
    }
  }

  public PartWriter(StepTable table, Packer out) {
    this.table = table;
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

    out.each(table.firstUses.steps(), step -> step(step.from(), step.event()));
  }

  public void step(Local from, Event event) {
    local(from);
    event(event);
  }

  /** Writes a move of the step table. */
  public void move(Move move) {
    step(move.from, move.event);
    int ordinal = 0;
    for (Move other = move.from.known(move.event);
        other != move;
        other = requireNonNull(other).sibling) {
      ordinal++;
    }
    out.number(ordinal);
  }

  /**
   * Puts numbers in the place of a state's ids, and writes those of its parts that are new. A
   * reader needs {@link PartReader#parts} first. Hot.
   */
  public void renumber(int[] states, int at) {
    Layout layout = table.layout;
    for (int place = at + Layout.LOCALS; place < at + layout.counters; place++) {
      if (locals.numberOf(states[place]) == 0) {
        out.flag(true);
        local(table.local(states[place]));
      }
      states[place] = locals.numberOf(states[place]);
    }
    for (int place = at + layout.messages; place < at + states[at]; place++) {
      if (events.numberOf(states[place]) == 0) {
        out.flag(false);
        event(table.event(states[place]));
      }
      states[place] = events.numberOf(states[place]);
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
    extras(local.extras);
  }

  private void extras(Extras extras) {
    // 0 for none, 1 for those that version 1 had, 2 for all.
    boolean hasAll = !extras.schedule.isEmpty() || extras.hasOpenChoices();
    out.number(extras == Extras.NONE ? 0 : hasAll ? 2 : 1);
    if (extras == Extras.NONE) {
      return;
    }
    out.flag(extras.isDown)
        .signed(extras.clock)
        .signed(extras.skew)
        .fixed(Double.doubleToLongBits(extras.drift));
    out.number(extras.pauses)
        .number(extras.tears)
        .number(extras.corruptions)
        .each(extras.effects, this::event);
    out.each(extras.firings.entrySet(), fired -> out.text(fired.getKey()).number(fired.getValue()));
    out.each(
        extras.disk.entrySet(),
        entry -> {
          Extras.Block block = entry.getValue();
          out.text(entry.getKey()).each(Stream.ofNullable(block.synced()).toList(), this::event);
          out.flag(block.isDamaged()).each(block.unsynced(), this::event);
        });
    if (hasAll) {
      schedule(extras.schedule);
      out.number(extras.draws)
          .each(
              extras.orders.entrySet(),
              known -> out.fixed(known.getKey()).bytes(known.getValue().toByteArray()));
    }
  }

  private void schedule(Schedule schedule) {
    out.each(
        schedule.delays(),
        delay -> {
          event(delay.timer());
          out.number(delay.millis()).each(delay.after(), this::event);
        });
    out.each(schedule.held(), this::event).flag(schedule.isPastLimit());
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
          extras(past.extras);
          out.number(past.picks.length).ints(past.picks, past.picks.length).fixed(past.outputs);
        });
  }
}
