package dev.testlab.internal.search;

/**
 * A search that has been begun. It advances by a budget and can be continued, so several can take
 * turns. Of those that share a {@link Storage}, only one may keep states.
 */
public interface Search extends AutoCloseable {
  /**
   * Goes on for about {@code budget} more states, or steps if it keeps no states. If the result
   * says {@link Stop#PAUSED} it may lack violations, and this can be called again. Any other result
   * is final, and the same however the search was divided.
   */
  Coverage advance(long budget);

  /** Goes on to the end, and closes this search. */
  default Coverage finish() {
    try {
      return advance(Long.MAX_VALUE);
    } finally {
      close();
    }
  }

  @Override
  default void close() {}

  /** Returns the count at which a search must pause. */
  static long pauseAt(long count, long budget) {
    return count + Math.min(Math.max(1, budget), Long.MAX_VALUE - count);
  }
}
