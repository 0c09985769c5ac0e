package dev.testlab.internal.hooks;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides which of a node's threads runs. Only one does at a time, until it waits or ends. */
public interface Scheduler {
  /**
   * Lets other threads run until {@code isDone}, and tells whether it came to that. It does not if
   * the {@code limit} passes, the thread is interrupted, or no thread is left that could help.
   */
  boolean await(BooleanSupplier isDone, @Nullable Duration limit);

  /** Returns once no other thread holds the monitor, which this one is about to take. */
  void awaitMonitor(Object monitor);

  /** Hears that this thread now has a value in {@code local}, or no longer has one. */
  void noteLocal(ThreadLocal<?> local, boolean hasValue);

  /**
   * Hears that this thread is about to take a lock. {@code isHeld} later tells if it still has it.
   *
   * @param queue for a half of a read-write lock, where readers wait behind writers
   */
  default void beforeLock(
      Object lock, BooleanSupplier isFree, BooleanSupplier isHeld, @Nullable Object queue) {}

  /** Returns null if waits on monitors and conditions are to be real. */
  default Signals.@Nullable WaitSets waitSets() {
    return null;
  }
}
