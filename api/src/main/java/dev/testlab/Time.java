package dev.testlab;

import java.time.Duration;

/**
 * How time passes, as declared by {@link Setup#time}. Durations count in milliseconds.
 *
 * <p>A seeded search runs on virtual time: each clock follows one true time, within the skew and
 * the drift, and no timer fires early. An exhaustive or stateless search assumes no bound at all:
 * each node has a clock of its own, which moves only when one of its timers fires or it pauses.
 */
public interface Time {
  /**
   * Sets how long a message usually takes in a seeded search; some take far longer. The default is
   * 1 to 10 ms.
   */
  Time delays(Duration least, Duration most);

  /** Sets how far apart two clocks may start in a seeded search. The default is 0. */
  Time skew(Duration most);

  /**
   * Sets how much faster or slower than true time a clock may run in a seeded search: 0.01 is 1%.
   * The default is 0.
   */
  Time drift(double most);

  /**
   * In a search that is not seeded, lets each node find, up to {@code budget} times when it reads
   * its clock, that one of {@code lengths} has passed. The default is once, for a day.
   */
  Time pauses(int budget, Duration... lengths);
}
