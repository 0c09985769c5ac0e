package dev.testlab.internal.runner;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.TimeRules;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations, sizes and counts as people write them. */
public final class Quantities {
  private static final Pattern AMOUNT = Pattern.compile("\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]*)\\s*");

  private Quantities() {}

  /** Reads {@code 90s}, {@code 4 minutes}, {@code 1h30m} and the like. A bare number is seconds. */
  public static Duration duration(String text) {
    String expected = "a duration such as 500ms, 90s, 4m or 1h30m";
    return Duration.ofMillis(
        sum(
            text,
            expected,
            unit ->
                switch (unit) {
                  case "ms", "millis", "millisecond", "milliseconds" -> 1;
                  case "", "s", "sec", "secs", "second", "seconds" -> 1_000;
                  case "m", "min", "mins", "minute", "minutes" -> 60_000;
                  case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
                  case "d", "day", "days" -> 86_400_000;
                  default -> 0;
                }));
  }

  /** Reads {@code 512m}, {@code 4 GB} and the like, in powers of 1,024 as the JVM does. */
  public static long bytes(String text) {
    return sum(
        text,
        "a size such as 512m or 4g",
        unit ->
            switch (unit) {
              case "", "b" -> 1;
              case "k", "kb", "kib" -> 1L << 10;
              case "m", "mb", "mib" -> 1L << 20;
              case "g", "gb", "gib" -> 1L << 30;
              case "t", "tb", "tib" -> 1L << 40;
              default -> 0;
            });
  }

  /** Writes a duration as {@link #duration} reads it. */
  public static String show(Duration time) {
    return TimeRules.show(time.toMillis());
  }

  /** Writes a size as {@link #bytes} reads it. */
  public static String showBytes(long bytes) {
    int power = bytes == 0 ? 0 : Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
    return (bytes >> (10 * power)) + List.of("B", "KB", "MB", "GB").get(power);
  }

  /**
   * Adds up amounts, each with a unit that {@code scale} turns into a factor, or into 0 if it is
   * unknown.
   */
  private static long sum(String text, String expected, ToLongFunction<String> scale) {
    Matcher matcher = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    BigDecimal total = BigDecimal.ZERO;
    int end = 0;
    do {
      // A bare number after another amount, as in "1h30", could mean either of two things.
      if (!matcher.region(end, matcher.regionEnd()).lookingAt()
          || scale.applyAsLong(matcher.group(2)) == 0
          || (matcher.group(2).isEmpty() && (end > 0 || matcher.end() < matcher.regionEnd()))) {
        throw new InputException("'" + text + "' is not " + expected);
      }
      total =
          total.add(
              new BigDecimal(matcher.group(1))
                  .multiply(BigDecimal.valueOf(scale.applyAsLong(matcher.group(2)))));
      end = matcher.end();
    } while (end < matcher.regionEnd());
    return total.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }
}
