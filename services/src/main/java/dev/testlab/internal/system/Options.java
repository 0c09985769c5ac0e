package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.calls.Request.Local;
import dev.testlab.internal.database.DatabaseState;
import dev.testlab.internal.node.Turn;
import dev.testlab.internal.system.SystemState.Late;
import dev.testlab.internal.system.SystemState.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Works out which steps a state allows. */
final class Options {
  private Options() {}

  static void addTo(SystemState state) {
    Parts parts = state.parts;
    List<Option> options = new ArrayList<>();
    List<Turn> held = new ArrayList<>(0);
    for (Task task : state.tasks.values()) {
      Declarations.AppSpec app = parts.declared.apps.get(task.app());
      if (state.logs[task.app()] == null && !task.name().equals(app.name)) {
        continue;
      }
      Turn turn = parts.words.turnOf(task);
      DatabaseState.Slot waiting = state.slotOf(task);
      if (task.runs() >= app.ticks && !state.isUnbounded) {
        held.add(turn);
      } else if (waiting == null && isFree(task, state)) {
        options.add(new Option(turn, task, false, null));
      } else if (waiting != null
          ? waiting.mayTimeOut()
          : task.at().request instanceof Local local && local.kind() == Local.Kind.TIMED_WAIT) {
        options.add(new Option(new Turn(task.name(), "times out", turn.at()), task, true, null));
      }
    }
    for (Late late : state.late) {
      String does = "late: " + parts.words.of(late.request());
      int alike = 0;
      for (Option other : options) {
        alike +=
            other.late() != null
                    && other.turn().call().equals(late.sender())
                    && other.turn().does().startsWith(does)
                ? 1
                : 0;
      }
      options.add(
          new Option(
              new Turn(late.sender(), alike == 0 ? does : does + " (" + (alike + 1) + ")", ""),
              null,
              false,
              late));
    }
    state.options = List.copyOf(options);
    state.held = List.copyOf(held);
    state.isDeadlocked =
        options.isEmpty() && held.isEmpty() && Arrays.asList(state.endings).contains(null);
  }

  private static boolean isFree(Task task, SystemState state) {
    boolean waits =
        task.at().request instanceof Local local
            && (local.kind() == Local.Kind.WAIT || local.kind() == Local.Kind.TIMED_WAIT);
    return !waits
        || state
            .parts
            .apps
            .get(task.app())
            .isFree(requireNonNull(state.logs[task.app()]), task.name(), task.at());
  }
}
