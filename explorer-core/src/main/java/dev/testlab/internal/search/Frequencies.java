package dev.testlab.internal.search;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How often each {@code sometimes} held in one search: in how many states, or in how many runs.
 * Threads share it.
 */
public final class Frequencies {
  private final Map<Integer, AtomicLong> counts = new ConcurrentHashMap<>();
  private volatile boolean isEstimate;

  public void add(int property, long count) {
    counts.computeIfAbsent(property, unused -> new AtomicLong()).addAndGet(count);
  }

  public long of(int property) {
    AtomicLong count = counts.get(property);
    return count == null ? 0 : count.get();
  }

  void markEstimate() {
    isEstimate = true;
  }

  /** Tells whether only a sample of the states was counted. */
  public boolean isEstimate() {
    return isEstimate;
  }
}
