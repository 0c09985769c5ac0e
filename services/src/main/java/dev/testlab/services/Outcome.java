package dev.testlab.services;

import org.jspecify.annotations.Nullable;

/**
 * How a call has ended, if it has.
 *
 * @param value what it returned; null unless it has returned
 * @param thrown what it threw; null unless it has thrown
 * @param <R> the call's result
 */
public record Outcome<R extends @Nullable Object>(
    Status status, @Nullable R value, @Nullable Throwable thrown) {
  public enum Status {
    /** Its last attempt has not ended yet. */
    PENDING,
    RETURNED,
    THREW,
    CRASHED
  }

  public boolean returned() {
    return status == Status.RETURNED;
  }
}
