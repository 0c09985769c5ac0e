package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Schedule;
import dev.testlab.internal.table.Schedule.Delay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The timers of a node while one of its handlers runs.
 *
 * <p>A timer must wait for each that has a shorter delay and was set in the same step or an earlier
 * one. Any time may pass between two steps, so nothing follows for a shorter one that is set later.
 */
final class ArmedTimers {
  private final Definition definition;
  private final Codec codec;
  private final List<Event> armed = new ArrayList<>();
  private List<Event> disarmed = List.of();

  /** Of the timers that earlier steps set, and that are still armed. */
  private Map<Event, Delay> oldDelays = Collections.emptyMap();

  /** Of those that this step has set, in milliseconds. */
  private Map<Event, Long> newDelays = Collections.emptyMap();

  /** The timers as a local keeps them. */
  @SuppressWarnings("ArrayRecordComponent")
  record Kept(Event[] timers, Schedule schedule) {
    static final Kept NOTHING = new Kept(Event.NONE, Schedule.NONE);
  }

  ArmedTimers(Definition definition, Codec codec) {
    this.definition = definition;
    this.codec = codec;
  }

  /** Takes a local's timers over, but for the one that fires, if any does. */
  void inherit(Event[] timers, Schedule schedule, Event firing) {
    if (timers.length == 0 && schedule.isEmpty()) {
      return;
    }
    Collections.addAll(armed, timers);
    armed.addAll(schedule.held());
    oldDelays = schedule.delays().isEmpty() ? oldDelays : new HashMap<>();
    for (Delay delay : schedule.delays()) {
      oldDelays.put(delay.timer(), delay);
    }
    armed.remove(firing);
    oldDelays.remove(firing);
  }

  /** Leaves an equal timer as it is. */
  void arm(Event timer) {
    if (indexOf(timer) < 0) {
      armed.add(timer);
    }
  }

  /** Replaces an equal timer. */
  void arm(Event timer, long delayMillis) {
    disarm(indexOf(timer));
    armed.add(timer);
    if (timer.number != Event.NO_NUMBER) {
      newDelays = newDelays.isEmpty() ? new HashMap<>() : newDelays;
      newDelays.put(timer, delayMillis);
    }
  }

  void disarm(byte[] value) {
    int index = indexOfBytes(value);
    disarm(
        index >= 0 || armed.isEmpty() ? index : indexOfKey(TimerKey.of(value, codec, definition)));
  }

  private void disarm(int index) {
    if (index >= 0) {
      Event timer = armed.remove(index);
      oldDelays.remove(timer);
      newDelays.remove(timer);
      disarmed = disarmed.isEmpty() ? new ArrayList<>() : disarmed;
      disarmed.add(timer);
    }
  }

  void clear() {
    armed.clear();
    oldDelays.clear();
    newDelays.clear();
  }

  /** Returns those that the handler has cancelled or replaced, even if it set them again. */
  List<Event> disarmed() {
    return disarmed;
  }

  private int indexOf(Event timer) {
    int index = indexOfBytes(timer.value);
    return index >= 0 || armed.isEmpty() ? index : indexOfKey(keyOf(timer));
  }

  private int indexOfBytes(byte[] value) {
    int index = armed.size() - 1;
    while (index >= 0 && !Arrays.equals(armed.get(index).value, value)) {
      index--;
    }
    return index;
  }

  private int indexOfKey(Object key) {
    int index = armed.size() - 1;
    while (index >= 0 && !keyOf(armed.get(index)).equals(key)) {
      index--;
    }
    return index;
  }

  private Object keyOf(Event timer) {
    Object key = timer.timerKey;
    if (key == null) {
      key = TimerKey.of(timer.value, codec, definition);
      timer.timerKey = key;
    }
    return key;
  }

  /**
   * Ends the step. A timer whose sort has used up its firings is held if some property may ask how
   * the run would go on, and else forgotten.
   */
  Kept finish(Extras extras) {
    if (armed.isEmpty() && !extras.schedule.isPastLimit()) {
      return Kept.NOTHING;
    }
    armed.sort(Event.BY_CONTENT);
    List<Event> spent = spent(extras.firings);
    List<Event> held = definition.judgesEnds() ? spent : List.of();
    if (held.isEmpty()) {
      spent.forEach(oldDelays::remove);
      spent.forEach(newDelays::remove);
    }
    armed.removeAll(spent);
    return new Kept(
        armed.toArray(Event.NONE), new Schedule(delays(), held, extras.schedule.isPastLimit()));
  }

  private List<Event> spent(Map<String, Integer> firings) {
    int limit = definition.world().timerLimit;
    if (limit == 0 || !firings.containsValue(limit)) {
      return List.of();
    }
    return armed.stream()
        .filter(
            timer ->
                timer.kind == Event.Kind.TIMER
                    && firings.getOrDefault(
                            sortOf(timer, requireNonNull(codec.decode(timer.value, null))), 0)
                        == limit)
        .toList();
  }

  private List<Delay> delays() {
    if (oldDelays.isEmpty() && newDelays.isEmpty()) {
      return List.of();
    }
    List<Delay> delays = new ArrayList<>();
    Map<Event, Long> all = new HashMap<>(newDelays);
    for (Delay old : oldDelays.values()) {
      all.put(old.timer(), old.millis());
      delays.add(
          oldDelays.keySet().containsAll(old.after())
              ? old
              : new Delay(
                  old.timer(),
                  old.millis(),
                  old.after().stream().filter(oldDelays::containsKey).toList()));
    }
    newDelays.forEach(
        (timer, millis) -> delays.add(new Delay(timer, millis, dueBefore(timer, millis, all))));
    delays.sort(Comparator.comparing(Delay::timer, Event.BY_CONTENT));
    return delays;
  }

  /** A pause inside the step can make the shorter delay end later. */
  private static List<Event> dueBefore(Event timer, long millis, Map<Event, Long> delays) {
    return delays.entrySet().stream()
        .filter(other -> other.getValue() < millis && other.getKey().number < timer.number)
        .map(Map.Entry::getKey)
        .sorted(Event.BY_CONTENT)
        .toList();
  }

  /** Names the timers that share a limit. Those that merely read alike must not. */
  static String sortOf(Event timer, Object message) {
    if (message instanceof Enum<?> constant) {
      return constant.getDeclaringClass().getName() + "." + constant.name();
    } else if (message instanceof StepExecutor.Task task) {
      return task.name();
    } else if (message instanceof String text) {
      return '"' + text;
    }
    return message.getClass().isHidden()
        ? "lambda " + Hashes.of(timer.value)
        : message.getClass().getName();
  }
}
