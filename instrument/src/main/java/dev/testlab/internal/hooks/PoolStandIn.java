package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes the tasks of a real pool, and hands each to the scope of the thread that submits it. */
final class PoolStandIn extends AbstractExecutorService implements ScheduledExecutorService {
  /** No model has so many tasks waiting. */
  private static final int NEVER_FULL = 100;

  private final ExecutorService pool;

  PoolStandIn(ExecutorService pool) {
    this.pool = pool;
  }

  private ExecutorService target() {
    Scope scope = Scopes.current();
    ExecutorService target = scope == null ? null : scope.otherThreads(pool, threads());
    return target != null ? target : pool;
  }

  /**
   * A pool grows only once its queue is full. One that can may start a task before those in its
   * queue, and so counts as unbounded.
   */
  private int threads() {
    if (pool instanceof ScheduledThreadPoolExecutor scheduler) {
      return Math.max(1, scheduler.getCorePoolSize());
    }
    return pool instanceof ThreadPoolExecutor threads
            && (threads.getMaximumPoolSize() <= Math.max(1, threads.getCorePoolSize())
                || threads.getQueue().remainingCapacity() >= NEVER_FULL)
        ? Math.max(1, threads.getCorePoolSize())
        : Integer.MAX_VALUE;
  }

  private ScheduledExecutorService scheduler() {
    if (pool.isShutdown()) {
      throw new RejectedExecutionException("the executor has been shut down");
    }
    return (ScheduledExecutorService) target();
  }

  @Override
  public void execute(Runnable task) {
    ExecutorService target = target();
    if (target != pool) {
      requireNonNull(Scopes.current()).beforeHandOver();
    }
    if (target != pool
        && pool instanceof ThreadPoolExecutor threads
        && (pool.isShutdown() || isFull(threads))) {
      threads.getRejectedExecutionHandler().rejectedExecution(task, threads);
    } else {
      (pool.isShutdown() ? pool : target).execute(task);
    }
  }

  private static boolean isFull(ThreadPoolExecutor threads) {
    return requireNonNull(Scopes.current()).waitingTasks(threads)
        >= (long) threads.getMaximumPoolSize() + threads.getQueue().remainingCapacity();
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return scheduler().schedule(task, delay, unit);
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
    return scheduler().schedule(task, delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long delay, long period, TimeUnit unit) {
    return scheduler().scheduleAtFixedRate(task, delay, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long delay, long period, TimeUnit unit) {
    return scheduler().scheduleWithFixedDelay(task, delay, period, unit);
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
      throws InterruptedException {
    return invokeAll(tasks, null);
  }

  @Override
  public <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long time, TimeUnit unit)
      throws InterruptedException {
    return invokeAll(tasks, Duration.ofNanos(unit.toNanos(time)));
  }

  private <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, @Nullable Duration limit)
      throws InterruptedException {
    if (target() == pool) {
      return pool.invokeAll(tasks);
    }
    List<Future<T>> futures = submitAll(tasks);
    Waits.timesOut(() -> futures.stream().allMatch(Future::isDone), limit);
    futures.forEach(future -> future.cancel(true));
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return futures;
  }

  private <T> List<Future<T>> submitAll(Collection<? extends Callable<T>> tasks) {
    List<Future<T>> futures = new ArrayList<>();
    Iteration.forEach(tasks, task -> futures.add(submit(task)));
    return futures;
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks) {
    throw requireNonNull(Scopes.current())
        .refuse("races tasks with invokeAny; submit each, and take the first result");
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long time, TimeUnit unit) {
    return invokeAny(tasks);
  }

  @Override
  public void shutdown() {
    pool.shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return pool.shutdownNow();
  }

  @Override
  public boolean isShutdown() {
    return pool.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return pool.isTerminated();
  }

  @Override
  public boolean awaitTermination(long time, TimeUnit unit) throws InterruptedException {
    return Waits.awaitTermination(pool, time, unit);
  }
}
