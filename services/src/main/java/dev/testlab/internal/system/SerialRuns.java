package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Combinations;
import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.system.Declarations.CallSpec;
import dev.testlab.internal.system.SystemState.Option;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the endings of the runs in which calls go one at a time, and compares others with them. */
final class SerialRuns {
  private static final int MAX_STATES = 200_000;

  private static final int MAX_SHOWN = 3;

  /** {@code mover} is the unit that has taken the last step. */
  private record Reached(SystemState state, String mover) {}

  private final SystemState first;

  /** By the calls that are left out. */
  private final Map<Set<CallSpec>, List<Summary>> endings = new HashMap<>();

  SerialRuns(SystemState first) {
    this.first = first;
  }

  /** {@code last} is the end of a run without a fault. */
  boolean hasEndingLike(SystemState last, Runnable requireTime) {
    List<CallSpec> aborted =
        first.parts.declared.calls.stream()
            .filter(call -> isAbort(requireNonNull(last.endings[call.index]).thrown()))
            .toList();
    Combinations subsets = new Combinations();
    do {
      Set<CallSpec> leftOut =
          aborted.stream().filter(call -> subsets.choose(2) == 0).collect(Collectors.toSet());
      List<Summary> serial = endings.get(leftOut);
      if (serial == null) {
        serial = search(leftOut, requireTime);
        endings.put(leftOut, serial);
      }
      if (serial.stream().anyMatch(new Summary(last, leftOut)::isLike)) {
        return true;
      }
    } while (subsets.advance());
    return false;
  }

  private boolean isAbort(@Nullable Throwable thrown) {
    return thrown != null
        && Throwables.chainOf(thrown).stream()
            .anyMatch(
                link ->
                    (link instanceof SQLException failure
                            && Objects.toString(failure.getSQLState(), "").matches("40001|40P01"))
                        || first.parts.declared.aborts.stream()
                            .anyMatch(type -> type.isInstance(link)));
  }

  private List<Summary> search(Set<CallSpec> leftOut, Runnable requireTime) {
    List<Summary> found = new ArrayList<>();
    Set<List<Object>> seen = new HashSet<>();
    Deque<Reached> open = new ArrayDeque<>(List.of(new Reached(first, "")));
    for (Reached reached; (reached = open.poll()) != null; ) {
      requireTime.run();
      SystemState state = without(leftOut, reached.state(), requireTime);
      if (state.thrown != null
          || !seen.add(List.of(ByteBuffer.wrap(state.digest()), reached.mover()))) {
        continue;
      } else if (seen.size() > MAX_STATES) {
        throw new ModelError(
            "asIfSerial: the calls have more than "
                + MAX_STATES
                + " states even one at a time; declare fewer, or let them end");
      } else if (state.options.isEmpty() && !Arrays.asList(state.endings).contains(null)) {
        found.add(new Summary(state, leftOut));
      }
      for (Option option : allowed(state, reached.mover())) {
        Combinations choices = new Combinations();
        do {
          Transition transition =
              new Transition(
                  state, new QuietStep(options -> choices.choose(options.size()), requireTime));
          transition.take(option);
          open.push(new Reached(transition.finish(), unitOf(option)));
        } while (choices.advance());
      }
    }
    return found;
  }

  /** A call is left out at the moment when it could begin, so those after it keep their order. */
  private static SystemState without(
      Set<CallSpec> leftOut, SystemState state, Runnable requireTime) {
    for (CallSpec call : leftOut) {
      if (state.tasks.containsKey(call.name)) {
        Transition transition = new Transition(state, new QuietStep(options -> 0, requireTime));
        transition.state.tasks.remove(call.name);
        transition.state.endings[call.index] = Ending.LEFT_OUT;
        return without(leftOut, transition.finish(), requireTime);
      }
    }
    return state;
  }

  /** A call is one unit with the tasks that it hands over. Each task of an app is its own. */
  private static String unitOf(Task task, Declarations declared) {
    return task.owner().equals(declared.apps.get(task.app()).name) ? task.name() : task.owner();
  }

  private String unitOf(Option option) {
    return unitOf(requireNonNull(option.task()), first.parts.declared);
  }

  /**
   * A unit that is under way goes on for as long as it can. While a call waits, only tasks may
   * move, since it may wait for one.
   */
  private List<Option> allowed(SystemState state, String mover) {
    Set<String> busy = new HashSet<>();
    for (Task task : state.tasks.values()) {
      boolean canMove = state.options.stream().anyMatch(option -> task.equals(option.task()));
      if (task.hasBegun() && (task.call() != null || canMove)) {
        busy.add(unitOf(task, first.parts.declared));
      }
    }
    return Stream.<Predicate<Option>>of(
            option -> busy.contains(mover) && unitOf(option).equals(mover),
            option -> busy.contains(unitOf(option)),
            option -> busy.isEmpty() || requireNonNull(option.task()).call() == null)
        .map(isAllowed -> state.options.stream().filter(isAllowed).toList())
        .filter(options -> !options.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Returns, for a few endings of runs with every call, what differs from {@code fields}. */
  Value differencesFrom(Map<String, Value> fields, Secrets secrets) {
    Set<Value> shown = new TreeSet<>(Value.ORDER);
    for (Summary ending : endings.getOrDefault(Set.of(), List.of())) {
      Map<String, Value> other = first.parts.words.describe(ending.state, secrets);
      other
          .entrySet()
          .removeIf(
              field ->
                  field.getKey().equals(Words.CLOCK)
                      || field.getValue().equals(fields.get(field.getKey())));
      shown.add(
          new Value.Symbol(
              other.entrySet().stream()
                  .map(field -> field.getKey() + " " + field.getValue().show())
                  .collect(joining(" and "))));
    }
    return new Value.Symbol(
        shown.stream().limit(MAX_SHOWN).map(Value::show).collect(joining(", or ")));
  }
}
