package dev.testlab.internal.semantics;

import dev.testlab.internal.hashing.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a local knows of its timers besides which are armed.
 *
 * @param delays of the timers that were set with one under {@code setup.time()}, by content
 * @param held the timers that only {@code limitTimers} keeps from firing, by content
 * @param isPastLimit whether the limit has been lifted, as {@link PastLimit} does
 */
record Schedule(List<Delay> delays, List<Event> held, boolean isPastLimit, long hash) {
  static final Schedule NONE = new Schedule(List.of(), List.of(), false);

  Schedule(List<Delay> delays, List<Event> held, boolean isPastLimit) {
    this(delays, held, isPastLimit, hash(delays, held, isPastLimit));
  }

  /** The delay that a timer was set with, and the timers that must fire or go before it can. */
  record Delay(Event timer, long millis, List<Event> after) {}

  boolean isEmpty() {
    return delays.isEmpty() && held.isEmpty() && !isPastLimit;
  }

  /** Spares most models the generated {@code equals}, which is slow to link. */
  boolean hasContentOf(Schedule other) {
    return (isEmpty() || other.isEmpty())
        ? isEmpty() == other.isEmpty()
        : hash == other.hash && equals(other);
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

  Schedule renamed(UnaryOperator<Event> rename) {
    return new Schedule(
        delays.stream()
            .map(
                delay ->
                    new Delay(
                        rename.apply(delay.timer()),
                        delay.millis(),
                        renamed(delay.after(), rename)))
            .sorted(Comparator.comparing(Delay::timer, Event.BY_CONTENT))
            .toList(),
        renamed(held, rename),
        isPastLimit);
  }

  private static List<Event> renamed(List<Event> timers, UnaryOperator<Event> rename) {
    return timers.stream().map(rename).sorted(Event.BY_CONTENT).toList();
  }

  private static long hash(List<Delay> delays, List<Event> held, boolean isPastLimit) {
    long hash = hash(isPastLimit ? 1 : 0, held);
    for (Delay delay : delays) {
      hash = hash(Hashes.of(Hashes.of(hash, delay.timer().hash), delay.millis()), delay.after());
    }
    return hash;
  }

  private static long hash(long before, List<Event> timers) {
    long hash = Hashes.of(before, timers.size());
    for (Event timer : timers) {
      hash = Hashes.of(hash, timer.hash);
    }
    return hash;
  }
}
