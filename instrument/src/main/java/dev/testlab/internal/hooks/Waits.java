package dev.testlab.internal.hooks;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Every way to wait for another thread. The scope first runs the work that it holds for them. If
 * that does not end the wait, one with a limit times out at once, and any other really blocks.
 */
public final class Waits {
  private Waits() {}

  /** The clock moves on by the time that a wait took to give up. An interrupt is no timeout. */
  static boolean timesOut(BooleanSupplier isDone, @Nullable Duration limit) {
    Scope scope = Scopes.current();
    if (scope == null || isDone.getAsBoolean()) {
      return false;
    }
    Scheduler scheduler = scope.scheduler();
    if (scheduler == null && limit != null) {
      scope.sleep(limit);
    }
    return (scheduler == null || !scheduler.await(isDone, limit))
        && limit != null
        && !Thread.currentThread().isInterrupted();
  }

  static boolean timesOut(BooleanSupplier isDone, long time, TimeUnit unit) {
    return timesOut(isDone, Duration.ofNanos(unit.toNanos(Math.max(0, time))));
  }

  static void until(BooleanSupplier isDone) {
    timesOut(isDone, null);
  }

  /** Waits through any interrupt, and keeps it for later. */
  public static void uninterruptibly(BooleanSupplier isDone) {
    boolean wasInterrupted = false;
    do {
      wasInterrupted |= Thread.interrupted();
      until(isDone);
    } while (Thread.currentThread().isInterrupted());
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  public static <V> V get(Future<V> future) throws InterruptedException, ExecutionException {
    until(future::isDone);
    return future.get();
  }

  public static <V> V get(Future<V> future, long time, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (timesOut(future::isDone, time, unit)) {
      throw new TimeoutException();
    }
    return future.get(time, unit);
  }

  public static <V> V join(CompletableFuture<V> future) {
    uninterruptibly(future::isDone);
    return future.join();
  }

  public static <V> V join(ForkJoinTask<V> task) {
    uninterruptibly(task::isDone);
    return task.join();
  }

  public static void join(Thread thread) throws InterruptedException {
    join(thread, 0);
  }

  public static void join(Thread thread, long millis) throws InterruptedException {
    Future<?> end = Pools.endOf(thread);
    if (end == null) {
      thread.join(millis);
    } else {
      timesOut(end::isDone, millis > 0 ? Duration.ofMillis(millis) : null);
    }
  }

  public static boolean isAlive(Thread thread) {
    Future<?> end = Pools.endOf(thread);
    return end == null ? thread.isAlive() : !end.isDone();
  }

  public static void await(CountDownLatch latch) throws InterruptedException {
    until(() -> latch.getCount() == 0);
    latch.await();
  }

  public static boolean await(CountDownLatch latch, long time, TimeUnit unit)
      throws InterruptedException {
    return !timesOut(() -> latch.getCount() == 0, time, unit) && latch.await(time, unit);
  }

  public static void acquire(Semaphore semaphore) throws InterruptedException {
    until(() -> semaphore.availablePermits() > 0);
    semaphore.acquire();
  }

  public static void acquire(Semaphore semaphore, int permits) throws InterruptedException {
    until(() -> semaphore.availablePermits() >= permits);
    semaphore.acquire(permits);
  }

  public static void acquireUninterruptibly(Semaphore semaphore) {
    uninterruptibly(() -> semaphore.availablePermits() > 0);
    semaphore.acquireUninterruptibly();
  }

  public static <E> void put(BlockingQueue<E> queue, E element) throws InterruptedException {
    until(() -> queue.remainingCapacity() > 0);
    queue.put(element);
  }

  public static boolean tryAcquire(Semaphore semaphore, long time, TimeUnit unit)
      throws InterruptedException {
    return !timesOut(() -> semaphore.availablePermits() > 0, time, unit)
        && semaphore.tryAcquire(time, unit);
  }

  public static <E> E take(BlockingQueue<E> queue) throws InterruptedException {
    until(() -> !queue.isEmpty());
    return queue.take();
  }

  public static <E> @Nullable E poll(BlockingQueue<E> queue, long time, TimeUnit unit)
      throws InterruptedException {
    return timesOut(() -> !queue.isEmpty(), time, unit) ? null : queue.poll(time, unit);
  }

  public static <V> Future<V> take(CompletionService<V> service) throws InterruptedException {
    AtomicReference<@Nullable Future<V>> done = new AtomicReference<>();
    until(() -> done.updateAndGet(known -> known != null ? known : service.poll()) != null);
    Future<V> first = done.get();
    return first != null ? first : service.take();
  }

  public static boolean awaitTermination(ExecutorService executor, long time, TimeUnit unit)
      throws InterruptedException {
    Scope scope = Scopes.current();
    Object pool = Pools.poolBehind(executor);
    return (scope == null
            || pool == null
            || !timesOut(() -> scope.waitingTasks(pool) == 0, time, unit))
        && executor.awaitTermination(time, unit);
  }

  /** Since Java 19, closing a pool waits for its tasks. */
  public static void close(AutoCloseable resource) throws Exception {
    Scope scope = resource instanceof ExecutorService ? Scopes.current() : null;
    Object pool = scope == null ? null : Pools.poolBehind(resource);
    if (scope != null && pool != null) {
      until(() -> scope.waitingTasks(pool) == 0);
    }
    resource.close();
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(Duration time) throws InterruptedException {
    sleep(Math.max(0, time.toMillis()), 0);
  }

  public static void sleep(TimeUnit unit, long time) throws InterruptedException {
    sleep(Math.max(0, unit.toMillis(time)), 0);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    Scope scope = Scopes.current();
    if (scope == null || millis < 0 || !scope.sleep(Duration.ofMillis(millis).plusNanos(nanos))) {
      Thread.sleep(millis, nanos);
    } else if (Thread.interrupted()) {
      throw new InterruptedException("sleep interrupted");
    }
  }

  public static void parkNanos(long nanos) {
    Scope scope = Scopes.current();
    if (scope == null || nanos <= 0 || !scope.sleep(Duration.ofNanos(nanos))) {
      LockSupport.parkNanos(nanos);
    }
  }
}
