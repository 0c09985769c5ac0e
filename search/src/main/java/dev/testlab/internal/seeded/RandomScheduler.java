package dev.testlab.internal.seeded;

import dev.testlab.internal.table.Event;
import java.util.Arrays;
import java.util.List;

/** Picks each event afresh, by its weight. */
final class RandomScheduler implements Scheduler {
  private static final int MIN_EXPONENT = -12;

  /** By the exponent of a weight. */
  private final double[] totals = new double[16];

  private final Mix mix;
  private final SeededRandom random;

  RandomScheduler(Mix mix, SeededRandom random) {
    this.mix = mix;
    this.random = random;
  }

  @Override
  public Event pick(List<Event> pending, int step) {
    double weight = pickWeight(pending);
    long roll = random.next();
    Event best = pending.get(0);
    double highest = -1;
    for (Event event : pending) {
      double fraction = mix.weight(event) == weight ? SeededRandom.fraction(roll, event) : -1;
      if (fraction > highest) {
        best = event;
        highest = fraction;
      }
    }
    return best;
  }

  /** Picks one of the weights that occur, each by the total of its events. */
  private double pickWeight(List<Event> pending) {
    Arrays.fill(totals, 0);
    double total = 0;
    for (Event event : pending) {
      double weight = mix.weight(event);
      totals[Math.getExponent(weight) - MIN_EXPONENT] += weight;
      total += weight;
    }
    double left = total * random.fraction();
    int index = 0;
    for (; left >= totals[index]; index++) {
      left -= totals[index];
    }
    return Math.scalb(1.0, index + MIN_EXPONENT);
  }
}
