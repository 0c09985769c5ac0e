package dev.testlab.internal.table;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What a local knows of its timers besides which are armed.
 *
 * @param delays of the timers that were set with one under {@code setup.time()}, by content
 * @param held the timers that only {@code limitTimers} keeps from firing, by content
 * @param isPastLimit whether the limit has been lifted, as the search past it does
 */
public record Schedule(List<Delay> delays, List<Event> held, boolean isPastLimit) {
  public static final Schedule NONE = new Schedule(List.of(), List.of(), false);

  /** The delay that a timer was set with, and the timers that must fire or go before it can. */
  public record Delay(Event timer, long millis, List<Event> after) {}

  public boolean isEmpty() {
    return delays.isEmpty() && held.isEmpty() && !isPastLimit;
  }

  /** Spares most models the generated {@code equals}, which is slow to link. */
  public boolean hasContentOf(Schedule other) {
    return (isEmpty() || other.isEmpty()) ? isEmpty() == other.isEmpty() : equals(other);
  }

  /** Returns those of a local's timers that wait for no other of them. */
  Event[] ready(Event[] timers) {
    if (delays.isEmpty()) {
      return timers;
    }
    // A held timer holds up no other, or the limit would cut off all that comes after a heartbeat.
    List<Event> ready = new ArrayList<>(Arrays.asList(timers));
    for (Delay delay : delays) {
      if (!held.containsAll(delay.after())) {
        ready.remove(delay.timer());
      }
    }
    return ready.size() == timers.length ? timers : ready.toArray(Event.NONE);
  }

  void write(Packer out, Consumer<Event> events) {
    out.each(
        delays,
        delay -> {
          events.accept(delay.timer());
          out.number(delay.millis()).each(delay.after(), events);
        });
    out.each(held, events).flag(isPastLimit);
  }

  /** Sorts what it reads, since {@code events} may have renamed the timers. */
  static Schedule read(Unpacker in, Supplier<Event> events) {
    Supplier<List<Event>> timers = () -> in.list(events).stream().sorted(Event.BY_CONTENT).toList();
    List<Delay> delays = in.list(() -> new Delay(events.get(), in.number(), timers.get()));
    delays.sort(Comparator.comparing(Delay::timer, Event.BY_CONTENT));
    return new Schedule(delays, timers.get(), in.flag());
  }
}
