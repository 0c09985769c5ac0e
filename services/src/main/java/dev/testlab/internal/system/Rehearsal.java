package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.node.Simulation;
import dev.testlab.internal.system.SystemState.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Runs a few schedules before the search: each call is left at each of its steps while the others
 * run. That shows most of what calls share, so the search rarely has to begin again. It also shows
 * whether a library's lock or state gets in the way, which no cached step would.
 */
final class Rehearsal {
  private static final int MAX_CALLS = 4;
  private static final int MAX_STOPS = 40;
  private static final int MAX_STEPS = 150;

  private final SystemState first;
  private final Simulation.Step step;

  Rehearsal(SystemState first, Runnable requireTime) {
    this.first = first;
    this.step = new QuietStep(options -> 0, requireTime);
  }

  /** Returns the last state of each run in which one call goes first and takes all its steps. */
  List<SystemState> run() {
    List<SystemState> lasts = new ArrayList<>();
    List<Declarations.CallSpec> calls = first.parts.declared.calls;
    for (Declarations.CallSpec call : calls.subList(0, Math.min(calls.size(), MAX_CALLS))) {
      Predicate<Option> isOwn = option -> option.turn().call().equals(call.name);
      SystemState stopped = first;
      for (int stop = 0; ; stop++) {
        SystemState last =
            runOn(runOn(stopped, isOwn.negate(), MAX_STEPS), option -> true, MAX_STEPS);
        for (int app = 0; app < last.logs.length; app++) {
          first.parts.apps.get(app).run(requireNonNull(last.logs[app]));
        }
        SystemState next = stop < MAX_STOPS ? runOn(stopped, isOwn, 1) : stopped;
        if (next == stopped) {
          lasts.add(last);
          break;
        }
        stopped = next;
      }
    }
    return lasts;
  }

  private SystemState runOn(SystemState from, Predicate<Option> wanted, int steps) {
    SystemState state = from;
    for (int taken = 0; taken < steps; taken++) {
      step.requireTime();
      Option option = state.options.stream().filter(wanted).findFirst().orElse(null);
      if (option == null) {
        break;
      }
      Transition transition = new Transition(state, step);
      transition.take(option);
      state = transition.finish();
    }
    return state;
  }
}
