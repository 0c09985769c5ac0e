package dev.testlab;

import java.time.Clock;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The world of an {@linkplain Setup#opaque opaque} node. Unlike other contexts it may be kept, and
 * used by whatever code runs during one of that node's handlers.
 *
 * @param <M> the messages and timers that the node takes
 */
public interface Environment<M> extends Context<M> {
  /**
   * Returns an executor with no thread. Its tasks run in order before the handler's step ends, and
   * a scheduled task is a timer, named by its {@code toString} if that is one word and otherwise by
   * its class. Under {@link Setup#time} those keep the order of {@link #setTimer(Object,
   * java.time.Duration)}. An exception from a task is a violation, unless the task was submitted or
   * is a {@code Callable}. Waiting for a task that has not run hangs.
   */
  ScheduledExecutorService executor();

  /** Returns a clock that reads {@link #now}, in UTC. */
  Clock clock();

  /**
   * Returns a generator that gives this node the same numbers in every run. Those of a generator
   * without a seed are explored instead.
   */
  Random random();

  /**
   * Has {@code resource} closed once this copy of the node is no longer needed, and returns it. A
   * search builds many copies, so whatever holds memory outside the heap or a handle belongs here.
   * Closing is no step: it cannot send or hand work to another thread, and what it throws is
   * ignored.
   *
   * <p>The default does nothing, which suits a process that has one copy for all its life.
   */
  default <C extends AutoCloseable> C closeLater(C resource) {
    return resource;
  }
}
