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
}
