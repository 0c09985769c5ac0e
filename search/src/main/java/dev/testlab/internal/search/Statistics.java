package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.space.Semantics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The counts of one search, which its supervisor reads while it runs. Threads share it. */
public final class Statistics {
  /** Past this many states, only one in {@link #SAMPLE} is counted, which makes that free. */
  private static final int COUNTED_STATES = 100_000;

  private static final int SAMPLE = 256;

  public final AtomicLong states = new AtomicLong();
  public final AtomicLong transitions = new AtomicLong();
  public final AtomicLong executions = new AtomicLong();
  public volatile int depth;

  /**
   * For an audit: each view that was checked, as the index of its property and then its readings.
   */
  public final @Nullable Set<List<Integer>> views;

  /** Added to between levels. */
  public final List<Long> statesByDepth = new ArrayList<>();

  /** By reduction; filled when the search is over. */
  public final Map<String, Long> saved = new ConcurrentHashMap<>();

  /** For each {@code sometimes}, the states or runs in which it held. */
  private final Map<Integer, AtomicLong> counts = new ConcurrentHashMap<>();

  private volatile boolean isEstimate;

  public Statistics(boolean logsViews) {
    views = logsViews ? ConcurrentHashMap.newKeySet() : null;
  }

  /** Notes that the search has found all {@code size} states of a level. */
  public void beginLevel(int levelDepth, long size) {
    depth = levelDepth;
    statesByDepth.add(size);
  }

  public void countExecutions(long count, int lastDepth) {
    executions.lazySet(count);
    if (depth != lastDepth) {
      depth = lastDepth;
    }
  }

  public void recordView(Semantics semantics, int property, int[] vectors, int at) {
    if (views != null) {
      views.add(semantics.properties.view(property, vectors, at));
    }
  }

  /** Returns a result that has these counts, and nothing else. */
  public Coverage soFar(Stop stop) {
    Coverage.Means means = new Coverage.Means(List.of(), 1, false, executions.get(), List.of());
    return new Coverage(
        stop, states.get(), transitions.get(), depth, List.of(), new BitSet(), means);
  }

  public void add(int property, long count) {
    counts.computeIfAbsent(property, unused -> new AtomicLong()).addAndGet(count);
  }

  public long of(int property) {
    AtomicLong count = counts.get(property);
    return count == null ? 0 : count.get();
  }

  /**
   * Returns the bits that a state's fingerprint must lack for it to be counted, once there are this
   * many.
   */
  public long unsampledBits(long count) {
    isEstimate = count > COUNTED_STATES;
    return isEstimate ? SAMPLE - 1 : 0;
  }

  public void save(Packer out) {
    out.each(statesByDepth, out::number);
    out.each(counts.entrySet(), count -> out.number(count.getKey()).number(count.getValue().get()));
  }

  /** Adds what was saved. */
  public void absorb(Unpacker in) {
    statesByDepth.addAll(in.list(in::number));
    in.times(() -> add(in.count(), in.number()));
  }

  /** Tells whether only a sample of the states was counted. */
  public boolean isEstimate() {
    return isEstimate;
  }
}
