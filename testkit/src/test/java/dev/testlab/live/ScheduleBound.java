package dev.testlab.live;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * An upper bound on a program's schedules, known before it is compiled. It assumes that every send
 * happens, that any message may come next, and that no table keeps its order.
 */
final class ScheduleBound {
  private static final Pattern BRANCH = Pattern.compile("\\[\\[|choose\\(");

  private record State(List<Handler> pending, boolean mayRestart) {}

  private final Map<State, Double> known = new HashMap<>();
  private final Map<Handler, Double> branches = new HashMap<>();
  private final Handler restart;

  private ScheduleBound(Handler restart) {
    this.restart = restart;
  }

  /** Takes each node's fields and {@code onStart}; only the first node may restart. */
  static double of(List<String> fields, List<Handler> starts, boolean mayRestart) {
    ScheduleBound bound = new ScheduleBound(starts.get(0));
    double initialStates = 1;
    List<Handler> pending = new ArrayList<>();
    for (Handler start : starts) {
      double ways = branches(fields.get(start.node) + start.statements);
      bound.branches.put(start, ways);
      initialStates *= ways;
      pending.addAll(start.causes);
    }
    return initialStates * bound.from(pending, mayRestart);
  }

  private double from(List<Handler> pending, boolean mayRestart) {
    pending.sort(Comparator.comparingInt(handler -> handler.id));
    State state = new State(pending, mayRestart);
    Double schedules = known.get(state);
    if (schedules == null) {
      schedules = mayRestart ? after(restart, pending, false) : 0;
      for (Handler next : pending) {
        schedules += after(next, pending, mayRestart);
      }
      schedules = Math.max(schedules, 1);
      known.put(state, schedules);
    }
    return schedules;
  }

  private double after(Handler handler, List<Handler> pending, boolean mayRestart) {
    List<Handler> rest = new ArrayList<>(pending);
    rest.remove(handler);
    rest.addAll(handler.causes);
    return branches.computeIfAbsent(handler, h -> branches(h.statements.toString()))
        * from(rest, mayRestart);
  }

  /** A table of three keys has six orders, and each {@code choose} has two options. */
  private static double branches(String code) {
    return BRANCH
        .matcher(code)
        .results()
        .mapToDouble(branch -> branch.group().equals("[[") ? 6 : 2)
        .reduce(1, (x, y) -> x * y);
  }
}
