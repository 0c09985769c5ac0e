package dev.testlab.internal.seeded;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides when things happen in a run on virtual time. Each event gets its moment when it is first
 * seen: a message after its delay, a timer when it is due. Now and then one is far later, since
 * neither a network nor a process promises anything.
 */
final class Timeline {
  private final Semantics semantics;
  private final TimeRules rules;
  private final Mix mix;
  private final SeededRandom random;
  private final Map<Event, Long> moments = new HashMap<>();
  private final List<Event> due = new ArrayList<>();

  /** The longest that any timer has been set for, or a few delays. Lateness is measured in it. */
  private long patience;

  private long now;
  private long next;

  Timeline(Semantics semantics, Mix mix, SeededRandom random) {
    this.semantics = semantics;
    this.rules = requireNonNull(semantics.definition.world().time);
    this.mix = mix;
    this.random = random;
    this.patience = 10 * Math.max(1, rules.mostDelay);
  }

  /** Returns an event whose moment has come, or else the wait for the next such moment. */
  Event pick(int[] state, List<Event> pending, Scheduler scheduler, int step) {
    now = semantics.enabled.now(state, 0);
    next = Long.MAX_VALUE;
    due.clear();
    long roll = random.next();
    for (Event event : pending) {
      long moment =
          event.kind == Event.Kind.WAIT
              ? event.number
              : moments.computeIfAbsent(event, fresh -> now + delay(fresh, roll));
      if (moment <= now) {
        due.add(event);
      } else {
        next = Math.min(next, moment);
      }
    }
    while (!due.isEmpty()) {
      Event event = scheduler.pick(due, step);
      for (Event held : scheduler.takeDemoted()) {
        postpone(held);
      }
      if (due.contains(event)) {
        return event;
      }
    }
    return semantics.enabled.waitUntil(next);
  }

  /** What {@code pct} would put behind all others has to wait for them in time too. */
  private void postpone(Event event) {
    long moment = now + 1 + (long) (2 * patience * random.fraction());
    moments.put(event, moment);
    next = Math.min(next, moment);
    due.remove(event);
  }

  private long delay(Event event, long roll) {
    double fraction = SeededRandom.fraction(roll, event);
    if (event.kind == Event.Kind.HEAL
        || event.kind == Event.Kind.RECOVER
        || SeededRandom.fraction(~roll, event) < mix.lateness(event)) {
      return (long) (2 * patience * fraction);
    } else if (event.kind == Event.Kind.MESSAGE) {
      return rules.leastDelay + (long) ((rules.mostDelay - rules.leastDelay + 1) * fraction);
    }
    return event.number == Event.NO_NUMBER ? (long) (patience * fraction * fraction) : 0;
  }

  /** {@code state} is the one after {@code move}. */
  void took(Move move, int[] state) {
    moments.remove(move.event);
    for (Event timer : move.next.timers) {
      patience = Math.max(patience, semantics.enabled.dueTime(state, 0, timer) - now);
    }
  }
}
