package dev.testlab.internal.sampling;

import dev.testlab.internal.semantics.Event;
import java.util.List;

/** Picks each event afresh, by its weight. */
final class RandomScheduler implements Scheduler {
  private final Mix mix;
  private final Dice dice;

  RandomScheduler(Mix mix, Dice dice) {
    this.mix = mix;
    this.dice = dice;
  }

  @Override
  public Event pick(List<Event> pending, int step) {
    double total = 0;
    for (Event event : pending) {
      total += mix.weight(event);
    }
    double left = total * dice.fraction();
    for (Event event : pending) {
      left -= mix.weight(event);
      if (left < 0) {
        return event;
      }
    }
    return pending.get(pending.size() - 1);
  }
}
