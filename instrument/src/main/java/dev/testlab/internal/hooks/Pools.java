package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every way to hand work to another thread. A pool stays the JDK's own object, and starts no
 * thread, since its tasks go to the scope instead.
 */
@SuppressWarnings({
  "JdkObsolete",
  "FutureReturnValueIgnored"
}) // As in the calls that these stand for.
public final class Pools {
  private static final Map<Thread, Future<?>> STARTED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Pools() {}

  /** Returns what takes the tasks of {@code executor}. */
  public static @Nullable Executor standIn(@Nullable Executor executor) {
    Scope scope = Scopes.current();
    ExecutorService pool = scope == null ? null : poolBehind(executor);
    if (scope == null || pool == null) {
      return executor;
    }
    for (Class<?> type = pool.getClass();
        !Heap.isJdk(type) && !onlyCountsTasks(pool);
        type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method
            .getName()
            .matches("execute|submit|schedule.*|(before|after)Execute|newTaskFor|decorateTask")) {
          throw scope.refuse(
              "hands work to a "
                  + type.getName()
                  + ", a pool whose own "
                  + method.getName()
                  + " runs around its threads; give the code the executor of an opaque node's"
                  + " Environment");
        }
      }
    }
    return new PoolStandIn(pool);
  }

  /** Returns null for an executor that has no threads of the JDK's. */
  static @Nullable ExecutorService poolBehind(@Nullable Object executor) {
    if (executor instanceof ThreadPoolExecutor || executor instanceof ForkJoinPool) {
      return (ExecutorService) executor;
    } else if (executor == null || !Heap.isJdk(executor.getClass())) {
      return null;
    }
    Class<?> wrapper = JdkAccess.type("java.util.concurrent.Executors$DelegatedExecutorService");
    if (wrapper.isInstance(executor)) {
      return poolBehind(JdkAccess.get(JdkAccess.field(wrapper, "e"), executor));
    }
    return executor instanceof ExecutorService service ? service : ForkJoinPool.commonPool();
  }

  public static Executor common() {
    return requireNonNull(standIn(ForkJoinPool.commonPool()));
  }

  private static @Nullable ScheduledExecutorService otherThreads(@Nullable Object pool) {
    Scope scope = Scopes.current();
    return scope == null
        ? null
        : scope.otherThreads(pool, pool instanceof Timer ? 1 : Integer.MAX_VALUE);
  }

  public static void start(Thread thread) {
    ScheduledExecutorService threads = otherThreads(null);
    if (threads == null) {
      thread.start();
    } else if (STARTED.containsKey(thread)) {
      throw new IllegalThreadStateException();
    } else if (thread.getClass().getName().equals("java.lang.VirtualThread")) {
      throw requireNonNull(Scopes.current())
          .refuse("starts a virtual thread that was made before; use Thread.startVirtualThread");
    } else {
      CompletableFuture<Boolean> end = new CompletableFuture<>();
      STARTED.put(thread, end);
      threads.execute(
          () -> {
            ((Runnable) thread).run();
            end.complete(true);
          });
    }
  }

  /** Returns what is done when a thread that a scope has taken over ends, or null for any other. */
  static @Nullable Future<?> endOf(Thread thread) {
    return STARTED.get(thread);
  }

  public static Thread startVirtualThread(Runnable task) {
    Thread thread = new Thread(task);
    start(thread);
    return thread;
  }

  /** For {@code Thread.Builder}, which Java 17 lacks. */
  public static Thread startBuilt(Object builder, Runnable task) {
    return startVirtualThread(task);
  }

  public static <T> CompletableFuture<T> orTimeout(
      CompletableFuture<T> future, long time, TimeUnit unit) {
    return afterTimeout(
            future, () -> future.completeExceptionally(new TimeoutException()), time, unit)
        ? future
        : future.orTimeout(time, unit);
  }

  public static <T> CompletableFuture<T> completeOnTimeout(
      CompletableFuture<T> future, T value, long time, TimeUnit unit) {
    return afterTimeout(future, () -> future.complete(value), time, unit)
        ? future
        : future.completeOnTimeout(value, time, unit);
  }

  private static boolean afterTimeout(
      CompletableFuture<?> future, Runnable action, long time, TimeUnit unit) {
    ScheduledExecutorService threads = future.isDone() ? null : otherThreads(null);
    if (threads != null) {
      Future<?> timeout = threads.schedule(new Timeout(action), time, unit);
      future.whenComplete((value, thrown) -> timeout.cancel(false));
    }
    return threads != null;
  }

  /** Its class names the task in a trace. */
  private record Timeout(Runnable action) implements Runnable {
    @Override
    public void run() {
      action.run();
    }
  }

  public static Executor delayedExecutor(long time, TimeUnit unit) {
    return delayedExecutor(time, unit, ForkJoinPool.commonPool());
  }

  public static Executor delayedExecutor(long time, TimeUnit unit, Executor executor) {
    return task -> {
      ScheduledExecutorService threads = otherThreads(null);
      if (threads == null) {
        CompletableFuture.delayedExecutor(time, unit, executor).execute(task);
      } else if (executor == ForkJoinPool.commonPool()) {
        threads.schedule(task, time, unit);
      } else {
        threads.schedule(() -> requireNonNull(standIn(executor)).execute(task), time, unit);
      }
    };
  }

  public static <T> ForkJoinTask<T> submit(ForkJoinPool pool, Callable<T> task) {
    return submit(pool, ForkJoinTask.adapt(task));
  }

  public static ForkJoinTask<?> submit(ForkJoinPool pool, Runnable task) {
    return submit(pool, ForkJoinTask.adapt(task));
  }

  public static <T> ForkJoinTask<T> submit(ForkJoinPool pool, Runnable task, T result) {
    return submit(pool, ForkJoinTask.adapt(task, result));
  }

  public static <T> ForkJoinTask<T> submit(ForkJoinPool pool, ForkJoinTask<T> task) {
    requireNonNull(standIn(pool)).execute(task::quietlyInvoke);
    return task;
  }

  public static void execute(ForkJoinPool pool, ForkJoinTask<?> task) {
    submit(pool, task);
  }

  public static <T> T invoke(ForkJoinPool pool, ForkJoinTask<T> task) {
    return Waits.join(submit(pool, task));
  }

  public static <T> ForkJoinTask<T> fork(ForkJoinTask<T> task) {
    return Scopes.current() == null ? task.fork() : submit(ForkJoinPool.commonPool(), task);
  }

  public static void schedule(Timer timer, TimerTask task, long delay) {
    ScheduledExecutorService threads = otherThreads(timer);
    if (threads == null) {
      timer.schedule(task, delay);
    } else {
      threads.schedule(() -> runUnlessCancelled(timer, task), delay, TimeUnit.MILLISECONDS);
    }
  }

  public static void schedule(Timer timer, TimerTask task, long delay, long period) {
    ScheduledExecutorService threads = otherThreads(timer);
    if (threads == null) {
      timer.schedule(task, delay, period);
      return;
    }
    threads.schedule(
        () -> {
          if (runUnlessCancelled(timer, task)) {
            schedule(timer, task, period, period);
          }
        },
        delay,
        TimeUnit.MILLISECONDS);
  }

  public static void scheduleAtFixedRate(Timer timer, TimerTask task, long delay, long period) {
    schedule(timer, task, delay, period);
  }

  private static boolean runUnlessCancelled(Timer timer, TimerTask task) {
    Object thread = requireNonNull(JdkAccess.get(JdkAccess.field(Timer.class, "thread"), timer));
    boolean runs =
        Boolean.TRUE.equals(
                JdkAccess.get(JdkAccess.field(thread.getClass(), "newTasksMayBeScheduled"), thread))
            && !Objects.equals(
                JdkAccess.get(JdkAccess.field(TimerTask.class, "state"), task),
                JdkAccess.get(JdkAccess.field(TimerTask.class, "CANCELLED"), null));
    if (runs) {
      task.run();
    }
    return runs;
  }

  /** Spring's pools override these methods to count tasks and to decorate them, if told how. */
  private static boolean onlyCountsTasks(ExecutorService pool) {
    if (!pool.getClass().getName().startsWith("org.springframework.scheduling.concurrent.")) {
      return false;
    }
    Object owner = requireNonNull(JdkAccess.get(JdkAccess.field(pool.getClass(), "this$0"), pool));
    return Stream.of(Heap.fields(owner.getClass()))
        .noneMatch(
            field ->
                field.getName().equals("taskDecorator") && JdkAccess.get(field, owner) != null);
  }
}
