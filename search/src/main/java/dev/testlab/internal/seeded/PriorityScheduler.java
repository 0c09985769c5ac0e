package dev.testlab.internal.seeded;

import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Probabilistic concurrency testing, with chains of messages in place of threads. Each chain has a
 * random priority, and the highest always runs; at a few random steps the running chain drops below
 * all others. So one message can wait while many others pass, which uniform picks almost never
 * allow.
 *
 * <p>One of the messages that a step sends carries its chain on. The others start new chains, and
 * so does every timer, since one that renews itself would otherwise starve the rest.
 */
final class PriorityScheduler implements Scheduler {
  /** Two nodes that answer each other for ever must let others in too. */
  private static final int MAX_STREAK = 64;

  private final Mix mix;
  private final SeededRandom random;
  private final Semantics semantics;
  private final BitSet changePoints = new BitSet();
  private final Map<Event, Double> priorities = new HashMap<>();
  private @Nullable Event heir;
  private List<Event> demoted = List.of();
  private int streak;

  PriorityScheduler(Mix mix, SeededRandom random, Semantics semantics) {
    this.mix = mix;
    this.random = random;
    this.semantics = semantics;
    for (int i = 0; i < mix.changePoints; i++) {
      changePoints.set(random.below(mix.horizon));
    }
  }

  @Override
  public Event pick(List<Event> pending, int step) {
    Event best = highest(pending);
    streak = best == heir ? streak + 1 : 0;
    if (changePoints.get(step) || streak == MAX_STREAK) {
      priorities.put(best, -random.fraction());
      changePoints.clear(step);
      demoted = List.of(best);
      streak = 0;
      return highest(pending);
    }
    return best;
  }

  @Override
  public List<Event> takeDemoted() {
    List<Event> events = demoted;
    demoted = List.of();
    return events;
  }

  private Event highest(List<Event> pending) {
    long roll = random.next();
    Event best = pending.get(0);
    double highest = Double.NEGATIVE_INFINITY;
    for (Event event : pending) {
      Double priority = priorities.get(event);
      if (priority == null) {
        priority = mix.weight(event) * SeededRandom.fraction(roll, event);
        priorities.put(event, priority);
      }
      if (priority > highest) {
        best = event;
        highest = priority;
      }
    }
    return best;
  }

  @Override
  public void took(Move move) {
    Double priority = priorities.remove(move.event);
    heir = null;
    if (priority != null && move.sends.length > 0) {
      List<Event> sent = semantics.parts.events(move.sends);
      sent.sort(Event.BY_CONTENT);
      heir = random.pick(sent);
      priorities.putIfAbsent(heir, priority);
    }
  }
}
