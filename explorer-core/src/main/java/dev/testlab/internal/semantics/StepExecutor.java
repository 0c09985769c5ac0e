package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.search.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The executor of an opaque node. What is due runs before the step ends, and what is scheduled is a
 * timer.
 */
final class StepExecutor extends AbstractExecutorService implements ScheduledExecutorService {
  /**
   * The timer of a scheduled task: its class, and the lowest number that no other of that class
   * has.
   */
  record Task(String name, int number) {}

  private final OpaqueNode node;
  private final Queue<Runnable> due = new ArrayDeque<>();
  private final Map<Task, Scheduled<?>> scheduled = new HashMap<>();
  private final Map<String, List<Class<?>>> namelessByPlace = new HashMap<>();
  private boolean isShutDown;

  StepExecutor(OpaqueNode node) {
    this.node = node;
  }

  void drain() {
    for (Runnable task; (task = due.poll()) != null; ) {
      // It ends the chain once a restart has struck, or the watchdog has given up on the step.
      node.context().enter();
      task.run();
    }
  }

  void fire(Task timer) {
    requireNonNull(scheduled.remove(timer)).fire();
  }

  @Override
  public void execute(Runnable task) {
    requireRunning();
    due.add(task);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return new Scheduled<>(Executors.callable(task), task, null).arm(durationOf(delay, unit));
  }

  @Override
  public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
    return new Scheduled<>(task, task, null).arm(durationOf(delay, unit));
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long delay, long period, TimeUnit unit) {
    return scheduleWithFixedDelay(task, delay, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long delay, long period, TimeUnit unit) {
    return new Scheduled<>(Executors.callable(task), task, durationOf(period, unit))
        .arm(durationOf(delay, unit));
  }

  private static Duration durationOf(long amount, TimeUnit unit) {
    return Duration.ofNanos(unit.toNanos(Math.max(0, amount)));
  }

  /**
   * Under a limit on timers, lambdas must not use up each other's firings. Their classes have no
   * lasting names, so the place that schedules one stands for it.
   */
  private String nameFor(Class<?> nameless) {
    if (!node.context().limitsTimers()) {
      return "task";
    }
    String place =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(
                            frame -> !frame.getClassName().startsWith(StepExecutor.class.getName()))
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .findFirst()
                        .orElseThrow());
    List<Class<?>> types = namelessByPlace.computeIfAbsent(place, unused -> new ArrayList<>());
    if (!types.contains(nameless)) {
      types.add(nameless);
    }
    int index = types.indexOf(nameless);
    return "task of " + place + (index == 0 ? "" : " #" + (index + 1));
  }

  private void requireRunning() {
    if (isShutDown) {
      throw new RejectedExecutionException("the executor has been shut down");
    }
  }

  @Override
  public void shutdown() {
    isShutDown = true;
    List.copyOf(scheduled.values()).stream()
        .filter(task -> task.period != null)
        .forEach(task -> task.cancel(false));
  }

  @Override
  public List<Runnable> shutdownNow() {
    isShutDown = true;
    List.copyOf(scheduled.values()).forEach(task -> task.cancel(false));
    List<Runnable> left = List.copyOf(due);
    due.clear();
    return left;
  }

  @Override
  public boolean isShutdown() {
    return isShutDown;
  }

  @Override
  public boolean isTerminated() {
    return isShutDown && due.isEmpty() && scheduled.isEmpty();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return isTerminated();
  }

  private final class Scheduled<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private final String name;
    private final boolean hasResult;
    private final @Nullable Duration period;
    private Task timer = new Task("", 0);
    private Duration delay = Duration.ZERO;
    private @Nullable Throwable thrown;

    Scheduled(Callable<V> work, Object given, @Nullable Duration period) {
      super(work);
      Class<?> type = given.getClass();
      // Any other text may hold an identity hash, and so differ from run to run.
      String text = given.toString();
      this.name =
          text.matches("\\p{L}+")
              ? text
              : type.isHidden() || type.isAnonymousClass() ? nameFor(type) : type.getSimpleName();
      this.hasResult = work == given;
      this.period = period;
    }

    Scheduled<V> arm(Duration wait) {
      requireRunning();
      delay = wait;
      timer = new Task(name, 0);
      while (scheduled.putIfAbsent(timer, this) != null) {
        timer = new Task(name, timer.number() + 1);
      }
      node.setTimer(timer, wait);
      return this;
    }

    void fire() {
      if (period == null) {
        run();
      } else if (runAndReset() && !isShutDown) {
        var unused = arm(period);
      }
      if (thrown != null && (!hasResult || Throwables.isOutOfMemory(thrown))) {
        throw Threads.rethrow(thrown);
      }
    }

    @Override
    protected void setException(Throwable failure) {
      thrown = failure;
      super.setException(failure);
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
      if (scheduled.remove(timer, this)) {
        node.cancelTimer(timer);
      }
      return super.cancel(false);
    }

    /** Returns the delay that it was given, since reading the clock could be a choice. */
    @Override
    public long getDelay(TimeUnit unit) {
      return unit.convert(delay);
    }

    @Override
    public int compareTo(Delayed other) {
      return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }
}
