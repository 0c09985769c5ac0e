package dev.testlab.internal.search;

import dev.testlab.internal.semantics.Watch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The line between a running search and its supervisor: progress one way, the order to stop the
 * other.
 */
public final class Control {
  public final Watch watch = new Watch();
  public final MemoryBudget memory;

  private final AtomicReference<@Nullable Stop> stop = new AtomicReference<>();
  final AtomicLong states = new AtomicLong();
  final AtomicLong transitions = new AtomicLong();
  volatile int depth;

  public Control(long maxMemoryBytes) {
    this.memory = new MemoryBudget(maxMemoryBytes);
  }

  /** Asks the search to stop soon. The first reason stands. */
  public void stop(Stop reason) {
    stop.compareAndSet(null, reason);
  }

  public boolean isStopped() {
    return stop.get() != null;
  }

  public @Nullable Stop reason() {
    return stop.get();
  }

  public long states() {
    return states.get();
  }

  public long transitions() {
    return transitions.get();
  }

  public int depth() {
    return depth;
  }
}
