package dev.testlab.internal.space;

import dev.testlab.internal.node.EveryPath;
import dev.testlab.internal.node.Execution;
import dev.testlab.internal.node.Handlers;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the timers that a move cancels and sets again. The state does not show that, but fairness
 * must know: a watchdog that is always reset need never fire. One thread uses an instance at a
 * time.
 */
public final class Renewals {
  private final Handlers handlers;
  private final Map<Move, List<Event>> known = new HashMap<>();

  Renewals(Handlers handlers) {
    this.handlers = handlers;
  }

  public List<Event> of(Move move) {
    for (Event timer : move.from.timers) {
      if (timer != move.event && move.next.isArmed(timer) && !move.fault.loses()) {
        return known.computeIfAbsent(move, this::find);
      }
    }
    return List.of();
  }

  private List<Event> find(Move move) {
    List<Event> renewed = new ArrayList<>();
    EveryPath paths = new EveryPath();
    do {
      Execution run = handlers.run(move.from, move.event, paths);
      if (move.has(run.outcome())) {
        run.disarmed().stream().filter(move.next::isArmed).forEach(renewed::add);
      }
    } while (paths.advance());
    return renewed.isEmpty() ? List.of() : renewed;
  }
}
