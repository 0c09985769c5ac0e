package dev.testlab.internal.pipeline;

import java.time.Duration;

/** A moment by which something must be done. */
record Deadline(long nanos) {
  static Deadline in(Duration time) {
    return new Deadline(System.nanoTime() + time.toNanos());
  }

  Duration left() {
    return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
  }

  /** An interrupt counts too. */
  boolean hasPassed() {
    return left().isZero() || Thread.currentThread().isInterrupted();
  }

  static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }
}
