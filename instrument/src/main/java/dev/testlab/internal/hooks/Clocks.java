package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The system's clock. */
public final class Clocks {
  private Clocks() {}

  /** Stands for {@code Clock.system(zone)}. */
  public static final class SystemClock extends Clock {
    private final ZoneId zone;

    public SystemClock(ZoneId zone) {
      this.zone = requireNonNull(zone);
    }

    @Override
    public ZoneId getZone() {
      return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
      return new SystemClock(other);
    }

    @Override
    public Instant instant() {
      Scope scope = Scopes.varying();
      return scope == null ? Instant.now() : scope.now(true);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof SystemClock clock && zone.equals(clock.zone);
    }

    @Override
    public int hashCode() {
      return zone.hashCode() + 1;
    }

    @Override
    public String toString() {
      return "SystemClock[" + zone + "]";
    }
  }

  public static long currentTimeMillis() {
    return systemUTC().millis();
  }

  public static long nanoTime() {
    Scope scope = Scopes.varying();
    return scope == null ? System.nanoTime() : 1_000_000 * scope.now(false).toEpochMilli();
  }

  public static Clock systemUTC() {
    return new SystemClock(ZoneOffset.UTC);
  }

  public static Clock systemDefaultZone() {
    return new SystemClock(ZoneId.systemDefault());
  }

  public static Clock system(ZoneId zone) {
    return new SystemClock(zone);
  }

  public static InstantSource system() {
    return systemUTC();
  }

  public static Clock tickMillis(ZoneId zone) {
    return Clock.tick(system(zone), Duration.ofMillis(1));
  }

  public static Clock tickSeconds(ZoneId zone) {
    return Clock.tick(system(zone), Duration.ofSeconds(1));
  }

  public static Clock tickMinutes(ZoneId zone) {
    return Clock.tick(system(zone), Duration.ofMinutes(1));
  }

  /** Sets a calendar that has just read the real clock. */
  public static Object setToNow(Object calendar) {
    ((Calendar) calendar).setTimeInMillis(currentTimeMillis());
    return calendar;
  }
}
