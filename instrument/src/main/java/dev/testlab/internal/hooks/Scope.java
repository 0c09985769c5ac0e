package dev.testlab.internal.hooks;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for the code that runs on one thread, all that a plain JVM leaves open. There is one for
 * a step, one for a property, and one for what runs before the first step.
 */
public interface Scope {
  /**
   * Returns the order in which to go through a hash table of two keys or more, as places in {@code
   * keys}; or null for the order that it has.
   */
  int @Nullable [] order(Object table, @Nullable Object[] keys);

  /**
   * Tells whether the order within a hash table's buckets is kept, so that arrival order counts.
   */
  boolean keepsLayout();

  /** Answers {@code ==} for two equal values, which copying may have made of one. */
  boolean areSame(Object one, Object other);

  /** Returns what stands for a hash code that differs from JVM to JVM. */
  int identityHash(int real);

  /** {@code isDate} is false for a reading of which only the distance to another has a meaning. */
  Instant now(boolean isDate);

  /** Lets time pass, or returns false if the thread is really to sleep. */
  boolean sleep(Duration time);

  /** Draws a number from {@code least} to {@code most}, both included. */
  long draw(long least, long most);

  /** Draws a number from 0 up to, but without, 1. */
  double drawFraction();

  /** Returns 64 new bits. {@code isNumber} tells that code may go on to compute with them. */
  long fresh(boolean isNumber);

  /**
   * Returns what takes the work meant for the threads of {@code pool}, or null if those are really
   * to run it. It takes its tasks in order, and runs up to {@code threads} at a time.
   */
  @Nullable ScheduledExecutorService otherThreads(@Nullable Object pool, int threads);

  /** Hears that a pool is about to take or reject a task. */
  default void beforeHandOver() {}

  /** Returns how many tasks {@code pool} has been given and has not finished. */
  int waitingTasks(Object pool);

  /** Returns null where the code can have no threads of its own. */
  @Nullable Scheduler scheduler();

  /**
   * Returns if the code may do something to the outside world, and otherwise refuses.
   *
   * @param action such as "writes the file"
   * @param staysOpen whether it yields a stream or socket, which later code could use
   */
  void reachOutside(String action, String name, boolean staysOpen);

  /** Hears of a value in a redacted field. */
  void noteSecret(Object value);

  /** Returns a test of whether the code has changed, from now on, anything that outlives it. */
  BooleanSupplier watchChanges();

  /**
   * Ends the check with an error, even if the code catches what this returns.
   *
   * @param what goes on from "it", and says the way out
   */
  Error refuse(String what);
}
