package dev.testlab.internal.runner;

import java.time.Duration;

/** A moment by which something must be done. */
public record Deadline(long nanos) {
  /** Anything longer would overflow. */
  private static final Duration LONGEST = Duration.ofDays(36_500);

  public static Deadline in(Duration time) {
    return new Deadline(System.nanoTime() + shorter(time, LONGEST).toNanos());
  }

  public Duration left() {
    return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
  }

  /** An interrupt counts too. */
  public boolean hasPassed() {
    return left().isZero() || Thread.currentThread().isInterrupted();
  }

  public static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }
}
