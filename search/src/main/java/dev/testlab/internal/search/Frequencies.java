package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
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
  /** Past this many states, only one in {@link #SAMPLE} is counted, which makes that free. */
  private static final int COUNTED_STATES = 100_000;

  private static final int SAMPLE = 256;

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

  /**
   * Returns the bits that a state's fingerprint must lack for it to be counted, once there are this
   * many.
   */
  public long unsampledBits(long states) {
    isEstimate = states > COUNTED_STATES;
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
