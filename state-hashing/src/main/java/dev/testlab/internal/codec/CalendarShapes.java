package dev.testlab.internal.codec;

import java.text.DateFormat;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The classes for dates that came before {@code java.time}. */
@SuppressWarnings("JavaUtilDate") // Users' state may hold any of these.
final class CalendarShapes {
  private static final List<String> CALENDAR_FLAGS =
      List.of("isTimeSet", "areFieldsSet", "areAllFieldsSet");

  /** A calendar stamps each field that the user sets with the next number from here. */
  private static final int FIRST_USER_STAMP = 2;

  /** A format reads a two-digit year as at most this far back, unless it is told otherwise. */
  private static final int DEFAULT_YEARS_BACK = 80;

  private CalendarShapes() {}

  static Shape zone() {
    return PartsShape.mutable(TimeZone.class, parts -> TimeZone.getTimeZone(parts.text("id")))
        .part("id", TimeZone::getID)
        .checkedBy(
            (zone, out) -> {
              if (!zone.equals(TimeZone.getTimeZone(zone.getID()))) {
                throw Refusals.unusual(TimeZone.class, "has other rules than its ID names");
              }
            })
        .shownAs(TimeZone::getID);
  }

  /**
   * A calendar resolves the fields that were set only when it is next asked, and by the order in
   * which they were set. So it is saved as it is, without being asked anything.
   */
  static Shape calendar() {
    PartsShape<GregorianCalendar> shape =
        PartsShape.mutable(GregorianCalendar.class, CalendarShapes::restoreCalendar)
            .part("zone", Calendar::getTimeZone)
            .part("lenient", Calendar::isLenient)
            .part("firstDayOfWeek", Calendar::getFirstDayOfWeek)
            .part("minimalDays", Calendar::getMinimalDaysInFirstWeek)
            .part("cutover", it -> it.getGregorianChange().getTime())
            .part("time", it -> Internals.isSet(it, "isTimeSet") ? Internals.get(it, "time") : 0L)
            .part("fields", it -> Internals.get(it, "fields"))
            .part("isSet", it -> Internals.get(it, "isSet"))
            .part("stamp", it -> ranks(Internals.get(it, "stamp", int[].class)))
            .checkedBy(CalendarShapes::refuseSharedCalendar)
            .shownAs(CalendarShapes::show);
    for (String flag : CALENDAR_FLAGS) {
      shape.part(flag, it -> Internals.get(it, flag));
    }
    return shape;
  }

  /** Only the order of the stamps matters, and they would otherwise count up for ever. */
  private static int[] ranks(int[] stamps) {
    int[] used =
        Arrays.stream(stamps).filter(it -> it >= FIRST_USER_STAMP).distinct().sorted().toArray();
    return Arrays.stream(stamps)
        .map(it -> it < FIRST_USER_STAMP ? it : FIRST_USER_STAMP + Arrays.binarySearch(used, it))
        .toArray();
  }

  private static GregorianCalendar restoreCalendar(PartsShape.Parts parts) {
    GregorianCalendar calendar =
        new GregorianCalendar(parts.get("zone", TimeZone.class), Locale.ROOT);
    calendar.setGregorianChange(new Date(parts.get("cutover", Long.class)));
    configure(calendar, parts);
    // This fills the caches that go with the time.
    calendar.clear();
    calendar.setTimeInMillis(parts.get("time", Long.class));
    for (String name : List.of("fields", "isSet", "stamp")) {
      Internals.set(calendar, name, parts.get(name, Object.class));
    }
    for (String flag : CALENDAR_FLAGS) {
      Internals.set(calendar, flag, parts.flag(flag));
    }
    Internals.set(calendar, "nextStamp", FIRST_USER_STAMP + Calendar.FIELD_COUNT);
    return calendar;
  }

  private static void configure(Calendar calendar, PartsShape.Parts parts) {
    calendar.setLenient(parts.flag("lenient"));
    calendar.setFirstDayOfWeek(parts.number("firstDayOfWeek"));
    calendar.setMinimalDaysInFirstWeek(parts.number("minimalDays"));
  }

  private static String show(Calendar calendar) {
    Calendar scratch = (Calendar) calendar.clone();
    scratch.setLenient(true);
    return Instant.ofEpochMilli(scratch.getTimeInMillis()) + " in " + scratch.getTimeZone().getID();
  }

  /** The date that a format last worked on stays in its calendar, but is not state. */
  static Shape dateFormat() {
    return PartsShape.mutable(SimpleDateFormat.class, CalendarShapes::restoreFormat)
        .part("pattern", SimpleDateFormat::toPattern)
        .part("locale", it -> Internals.get(it, "locale"))
        .part("zone", DateFormat::getTimeZone)
        .part("lenient", DateFormat::isLenient)
        .part("firstDayOfWeek", it -> it.getCalendar().getFirstDayOfWeek())
        .part("minimalDays", it -> it.getCalendar().getMinimalDaysInFirstWeek())
        .part("century", CalendarShapes::chosenCentury)
        .checkedBy(CalendarShapes::refuseCustomFormat)
        .shownAs(SimpleDateFormat::toPattern);
  }

  /** Returns null for the default, which each new format takes from the clock. */
  private static @Nullable Long chosenCentury(SimpleDateFormat format) {
    Calendar now = new GregorianCalendar();
    now.add(Calendar.YEAR, -DEFAULT_YEARS_BACK);
    long start = format.get2DigitYearStart().getTime();
    return Math.abs(now.getTimeInMillis() - start) < TimeUnit.DAYS.toMillis(2) ? null : start;
  }

  private static SimpleDateFormat restoreFormat(PartsShape.Parts parts) {
    SimpleDateFormat format =
        new SimpleDateFormat(parts.text("pattern"), parts.get("locale", Locale.class));
    format.setTimeZone(parts.get("zone", TimeZone.class));
    configure(format.getCalendar(), parts);
    Long century = parts.orNull("century", Long.class);
    if (century != null) {
      format.set2DigitYearStart(new Date(century));
    }
    return format;
  }

  private static void refuseCustomFormat(SimpleDateFormat format, Encoder out) {
    SimpleDateFormat plain =
        new SimpleDateFormat("", Internals.get(format, "locale", Locale.class));
    NumberFormat digits = (NumberFormat) format.getNumberFormat().clone();
    // The format sets these two anew for each number.
    digits.setMinimumIntegerDigits(plain.getNumberFormat().getMinimumIntegerDigits());
    digits.setMaximumIntegerDigits(plain.getNumberFormat().getMaximumIntegerDigits());
    if (Internals.isSet(format, "useDateFormatSymbols")
        || !digits.equals(plain.getNumberFormat())
        || format.getCalendar().getClass() != plain.getCalendar().getClass()
        || (format.getCalendar() instanceof GregorianCalendar own
            && plain.getCalendar() instanceof GregorianCalendar usual
            && own.getGregorianChange().getTime() != usual.getGregorianChange().getTime())) {
      throw Refusals.unusual(
          SimpleDateFormat.class, "has symbols, a number format or a calendar of its own");
    }
    refuseSharedCalendar(format.getCalendar(), out, format);
  }

  private static void refuseSharedCalendar(Calendar calendar, Encoder out) {
    refuseSharedCalendar(calendar, out, calendar);
  }

  /** A format's copy gets a new calendar, so nothing else may hold the old one. */
  private static void refuseSharedCalendar(Calendar calendar, Encoder out, Object holder) {
    for (Object met : out.objectsMet()) {
      Object held = met instanceof DateFormat format ? format.getCalendar() : met;
      if (met != holder && held == (Object) calendar) {
        throw new UnsupportedValueException(
            "a Calendar that is also a SimpleDateFormat's own; give the format a clone");
      }
    }
  }
}
