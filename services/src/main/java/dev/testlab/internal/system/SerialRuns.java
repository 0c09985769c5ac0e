package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Combinations;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the endings of the runs in which calls go one at a time, and compares others with them. */
final class SerialRuns {
  private static final int MAX_STATES = 200_000;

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
    Set<ByteBuffer> seen = new HashSet<>();
    Deque<SystemState> open = new ArrayDeque<>(List.of(first));
    for (SystemState reached; (reached = open.poll()) != null; ) {
      requireTime.run();
      SystemState state = without(leftOut, reached, requireTime);
      if (state.thrown != null || !seen.add(ByteBuffer.wrap(state.digest()))) {
        continue;
      } else if (seen.size() > MAX_STATES) {
        throw new ModelError(
            "asIfSerial: the calls have more than "
                + MAX_STATES
                + " states even one at a time; declare fewer, or let them end");
      } else if (state.options.isEmpty() && !Arrays.asList(state.endings).contains(null)) {
        found.add(new Summary(state, leftOut));
      }
      for (Option option : allowed(state)) {
        Combinations choices = new Combinations();
        do {
          Transition transition =
              new Transition(
                  state, new QuietStep(options -> choices.choose(options.size()), requireTime));
          transition.take(option);
          open.push(transition.finish());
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

  /** While a call is under way, only it and the tasks that it has handed over may move. */
  private static List<Option> allowed(SystemState state) {
    Set<String> busy = new HashSet<>();
    for (Task task : state.tasks.values()) {
      boolean canMove = state.options.stream().anyMatch(option -> task.equals(option.task()));
      if (task.hasBegun() && (task.call() != null || canMove)) {
        busy.add(task.owner());
      }
    }
    List<Option> own =
        state.options.stream()
            .filter(option -> busy.contains(requireNonNull(option.task()).owner()))
            .toList();
    return busy.isEmpty()
        ? state.options
        : !own.isEmpty()
            ? own
            : state.options.stream()
                .filter(option -> requireNonNull(option.task()).call() == null)
                .toList();
  }
}
