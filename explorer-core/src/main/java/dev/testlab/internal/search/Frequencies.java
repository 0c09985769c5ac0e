package dev.testlab.internal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The counts that one search keeps for its report; above all in how many states or runs each {@code
 * sometimes} held. Threads share it.
 */
public final class Frequencies {
  /** Added to between levels. */
  public final List<Long> statesByDepth = new ArrayList<>();

  /** By reduction; filled when the search is over. */
  public final Map<String, Long> saved = new ConcurrentHashMap<>();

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
