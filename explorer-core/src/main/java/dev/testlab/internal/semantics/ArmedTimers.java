package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.hashing.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The timers of a node while one of its handlers runs. */
final class ArmedTimers {
  private final List<Event> armed = new ArrayList<>();
  private List<Event> disarmed = List.of();

  /** Takes a local's timers over, but for the one that fires, if any does. */
  void inherit(Event[] timers, Event firing) {
    for (Event timer : timers) {
      if (timer != firing) {
        armed.add(timer);
      }
    }
  }

  /** Leaves an equal timer as it is. */
  void arm(Event timer) {
    if (indexOf(timer.value) < 0) {
      armed.add(timer);
    }
  }

  void disarm(byte[] value) {
    int index = indexOf(value);
    if (index >= 0) {
      disarmed = disarmed.isEmpty() ? new ArrayList<>() : disarmed;
      disarmed.add(armed.remove(index));
    }
  }

  void clear() {
    armed.clear();
  }

  /** Returns those that the handler has cancelled or replaced, even if it set them again. */
  List<Event> disarmed() {
    return disarmed;
  }

  private int indexOf(byte[] value) {
    int index = armed.size() - 1;
    while (index >= 0 && !Arrays.equals(armed.get(index).value, value)) {
      index--;
    }
    return index;
  }

  /** Returns them as a local keeps them, without those that have fired {@code limit} times. */
  Event[] toLocal(int limit, Extras extras, Codec codec) {
    if (limit > 0 && extras.firings.containsValue(limit)) {
      armed.removeIf(
          timer ->
              timer.kind == Event.Kind.TIMER
                  && extras.firings.getOrDefault(
                          sortOf(timer, requireNonNull(codec.decode(timer.value, null))), 0)
                      == limit);
    }
    armed.sort(Event.BY_CONTENT);
    return armed.toArray(Event.NONE);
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
