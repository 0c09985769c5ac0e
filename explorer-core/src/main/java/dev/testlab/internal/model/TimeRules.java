package dev.testlab.internal.model;

import dev.testlab.Time;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a model declared of time, in milliseconds. */
public final class TimeRules implements Time {
  /** Keeps every sum of times, and its product with a drift, within a long. */
  private static final Duration LONGEST = Duration.ofDays(3_650);

  public long leastDelay = 1;
  public long mostDelay = 10;
  public long skew;
  public double drift;
  public int pauses = 1;
  public List<Duration> pauseLengths = List.of(Duration.ofDays(1));

  private final Runnable requireOpen;

  TimeRules(Runnable requireOpen) {
    this.requireOpen = requireOpen;
  }

  /** Rounds up, so that nothing that takes time happens at once. */
  public static long millis(Duration duration) {
    if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
      throw new InputException("a duration must be from 0 to ten years, not " + duration);
    }
    return duration.plusNanos(999_999).toMillis();
  }

  /** Writes milliseconds as in {@code 1m30.5s}. */
  public static String show(long millis) {
    return Duration.ofMillis(millis).toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }

  @Override
  public Time delays(Duration least, Duration most) {
    require(least.compareTo(most) <= 0, "the least delay is more than the most");
    leastDelay = millis(least);
    mostDelay = millis(most);
    return this;
  }

  @Override
  public Time skew(Duration most) {
    requireOpen.run();
    skew = millis(most);
    return this;
  }

  @Override
  public Time drift(double most) {
    require(most >= 0 && most < 1, "a drift must be at least 0 and less than 1, not " + most);
    drift = most;
    return this;
  }

  @Override
  public Time pauses(int budget, Duration... lengths) {
    require(budget >= 0, "the budget of pauses cannot be negative");
    require(budget == 0 || lengths.length > 0, "pauses need at least one length");
    pauses = budget;
    pauseLengths = Stream.of(lengths).map(length -> Duration.ofMillis(millis(length))).toList();
    return this;
  }

  private void require(boolean condition, String mistake) {
    requireOpen.run();
    if (!condition) {
      throw new InputException(mistake);
    }
  }
}
