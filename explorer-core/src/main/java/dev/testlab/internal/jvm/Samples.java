package dev.testlab.internal.jvm;

import dev.testlab.internal.hashing.Hashes;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/** The values that stand for a range too wide to try in full. */
public final class Samples {
  /** A draw among up to this many values takes each. */
  public static final int MAX_EXACT = 1_024;

  /** Both ends, and a hundred values between. */
  public static final int COUNT = 102;

  /** What a clock shows at the start. Some code takes 0 for "never". */
  public static final Instant ORIGIN = Instant.ofEpochSecond(946_684_800);

  private static final int HOURS = 24;
  private static final int SPECIAL_TIMES = 4;

  private static final int DAYS_OF_MONTH = 31;
  private static final int LEAP_YEAR = 2024;

  /**
   * The origin, today, a year's last millisecond, a leap day, and every hour, weekday and day of a
   * month.
   */
  static final int FEW_TIMES = SPECIAL_TIMES + DAYS_OF_MONTH;

  /** Also every day of a year, and every hour of a week. */
  static final int ALL_TIMES = FEW_TIMES + 366;

  private static final long[] MILLIS_BETWEEN_READS = {0, 1, 1_000, 3_600_000, 400 * 86_400_000L};

  /** So many samples have every pace at which the clock moves between two readings. */
  static final int PACES = MILLIS_BETWEEN_READS.length;

  private static final Instant TODAY = Instant.ofEpochMilli(System.currentTimeMillis());

  private Samples() {}

  public static boolean isWide(long least, long most) {
    return Long.compareUnsigned(most - least, MAX_EXACT) >= 0;
  }

  public static int count(long least, long most) {
    return isWide(least, most) ? COUNT : (int) (most - least + 1);
  }

  public static long number(long least, long most, int sample) {
    if (!isWide(least, most)) {
      return least + sample;
    } else if (sample == COUNT - 1) {
      return most;
    }
    // Even steps could all leave the same remainder.
    long step = Long.divideUnsigned(most - least, COUNT - 1);
    long offset = sample == 0 ? 0 : Long.remainderUnsigned(Hashes.of(sample, 0), step);
    return least + sample * step + offset;
  }

  public static double fraction(int sample) {
    return sample == COUNT - 1 ? Math.nextDown(1.0) : sample / (COUNT - 1.0);
  }

  /** Returns what a clock that nobody controls might show, after {@code reads} earlier readings. */
  static Instant time(int sample, int reads) {
    return firstTime(sample)
        .plusMillis(
            Math.min(reads, 200) * MILLIS_BETWEEN_READS[sample % MILLIS_BETWEEN_READS.length]);
  }

  /**
   * Returns times that differ from the origin, and from each other, in all that code may ask of a
   * date.
   */
  public static List<Instant> otherTimes() {
    return IntStream.range(1, FEW_TIMES).mapToObj(Samples::firstTime).toList();
  }

  private static Instant firstTime(int sample) {
    int number = sample - SPECIAL_TIMES;
    return switch (sample) {
      case 0 -> ORIGIN;
      case 1 -> TODAY;
      case 2 -> Instant.parse("2099-12-31T23:59:59.999Z");
      case 3 -> Instant.parse("2028-02-29T12:00:00.001Z");
      default ->
          dateOf(number)
              .atTime(
                  number % HOURS,
                  number * 37 % 60,
                  number * 17 % 60,
                  number * 41 % 1_000 * 1_000_000)
              .toInstant(ZoneOffset.UTC);
    };
  }

  private static LocalDate dateOf(int number) {
    MonthDay day =
        number < DAYS_OF_MONTH
            ? MonthDay.of(number < 28 ? 1 + number % 12 : 3, 1 + number)
            : MonthDay.from(LocalDate.ofYearDay(LEAP_YEAR, 1 + number - DAYS_OF_MONTH));
    int year = 2020 + number % 41;
    while (day.atYear(year).getDayOfWeek() != DayOfWeek.of(1 + number % 7)) {
      year++;
    }
    return day.atYear(year);
  }
}
