package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.model.TimeRules;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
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

  /**
   * Likewise, of a task that another thread may run at once. It is no timer to {@code limitTimers}.
   */
  record Work(String name, int number) {}

  private final OpaqueNode node;
  private final Deque<Runnable> due = new ArrayDeque<>();

  /** By timer, in the order of arming. A node's executors share it. */
  private final Map<Object, Scheduled<?>> scheduled;

  private final Map<String, List<Class<?>>> namelessByPlace = new HashMap<>();

  /** How many tasks its pool runs at a time; 0 for the environment's own executor. */
  private int threads;

  /** The pool, if it adds threads when its queue is full. */
  private final @Nullable ThreadPoolExecutor growing;

  /** The tasks that it has been given. The first few start its threads, and never see the queue. */
  private int submitted;

  /** Its tasks that have begun and not ended. */
  private int running;

  private boolean isShutDown;

  StepExecutor(OpaqueNode node) {
    this(node, new LinkedHashMap<>(), 0, null);
  }

  private StepExecutor(
      OpaqueNode node,
      Map<Object, Scheduled<?>> scheduled,
      int threads,
      @Nullable ThreadPoolExecutor growing) {
    this.growing = growing;
    this.node = node;
    this.scheduled = scheduled;
    this.threads = growing == null ? threads : Math.max(1, growing.getCorePoolSize());
  }

  /** Returns an executor of the same node in which every task is an event. */
  StepExecutor forOtherThreads(int count, @Nullable ThreadPoolExecutor pool) {
    return new StepExecutor(node, scheduled, count, pool);
  }

  private boolean isOwn() {
    return threads == 0;
  }

  /** Tells whether the task that is starting can have a thread besides so many idle ones. */
  boolean hasRoomBeside(int idle) {
    return idle + running <= threads;
  }

  /** Returns how many of its tasks have yet to end. */
  int unfinished() {
    return due.size()
        + running
        + (int)
            scheduled.values().stream()
                .filter(
                    task -> task.executor() == this && task.period == null && !task.isResumption)
                .count();
  }

  /** Returns the code of every task of the node that has yet to run. */
  List<Object> tasks() {
    return scheduled.values().stream()
        .<Object>map(task -> List.of(task.given, task.executor().due))
        .toList();
  }

  /**
   * Returns the timers of other threads' tasks, but for those behind an earlier one with a shorter
   * delay.
   */
  List<Object> readyOnOtherThreads() {
    List<Object> ready = new ArrayList<>();
    Duration shortest = null;
    for (Scheduled<?> task : scheduled.values()) {
      if (!task.executor().isOwn()
          && (task.timer instanceof Work
              || shortest == null
              || task.delay.compareTo(shortest) <= 0)) {
        ready.add(task.timer);
        shortest = task.timer instanceof Work || !node.context().hasClock() ? shortest : task.delay;
      }
    }
    return ready;
  }

  static String describe(Object timer) {
    return timer instanceof Work work
        ? work.name() + " " + work.number()
        : ((Task) timer).name() + " timer " + ((Task) timer).number();
  }

  void drain() {
    for (Runnable task; (task = due.poll()) != null; ) {
      // It ends the chain once a restart has struck, or the watchdog has given up on the step.
      node.context().guard.enter();
      task.run();
    }
  }

  void fire(Object timer) {
    requireNonNull(scheduled.remove(timer)).fire();
  }

  /** Fires a timer within the step of another event. */
  void fireWithinStep(Object timer) {
    node.cancelTimer(timer);
    node.context().advanceClockTo(requireNonNull(scheduled.get(timer)).dueMillis);
    fire(timer);
  }

  /**
   * Arms the event that lets a suspended task go on. With no {@code delay} it may come at any
   * moment.
   */
  Future<?> resumption(String task, @Nullable Duration delay, Runnable resume) {
    return new Scheduled<>(task + " goes on", resume).arm(delay);
  }

  void taskEnded() {
    running--;
    var unused = startNext();
  }

  @Override
  public void execute(Runnable task) {
    requireRunning();
    if (growing != null && grows(growing)) {
      threads++;
      due.addFirst(task);
    } else {
      due.add(task);
    }
    Scheduled<?> next = startNext();
    if (next != null && node.otherThreads.runsAtOnce(describe(next.timer))) {
      fireWithinStep(next.timer);
    }
  }

  /** A pool adds a thread for a task that finds its queue full, and that task goes first. */
  private boolean grows(ThreadPoolExecutor pool) {
    int room = pool.getQueue().remainingCapacity();
    int queued = Math.min(unfinished() - running, submitted++ - pool.getCorePoolSize());
    return threads < pool.getMaximumPoolSize()
        && (unfinished() >= threads + room
            || (room > 0 && queued >= room && node.otherThreads.findsTheQueueFull()));
  }

  /** Arms the first task of the queue if a thread is free for it, and returns it. */
  private @Nullable Scheduled<?> startNext() {
    Runnable task = isOwn() || isBusy() ? null : due.poll();
    return task == null ? null : new Scheduled<>(Executors.callable(task), task, null).arm(null);
  }

  private boolean isBusy() {
    return running
            + own().stream()
                .filter(task -> task.timer instanceof Work && !task.isResumption)
                .count()
        >= threads;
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
        !isOwn()
            ? Scopes.line()
            : StackWalker.getInstance()
                .walk(
                    frames ->
                        frames
                            .filter(
                                frame ->
                                    !frame.getClassName().startsWith(StepExecutor.class.getName()))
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

  private List<Scheduled<?>> own() {
    return scheduled.values().stream().filter(task -> task.executor() == this).toList();
  }

  private void requireRunning() {
    if (isShutDown) {
      throw new RejectedExecutionException("the executor has been shut down");
    }
  }

  @Override
  public void shutdown() {
    isShutDown = true;
    own().stream().filter(task -> task.period != null).forEach(task -> task.cancel(false));
  }

  @Override
  public List<Runnable> shutdownNow() {
    isShutDown = true;
    own().forEach(task -> task.cancel(false));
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
    return isShutDown && due.isEmpty() && own().isEmpty();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return isTerminated();
  }

  private final class Scheduled<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private final String name;
    private final boolean hasResult;
    private final @Nullable Duration period;
    private final Object given;
    private final boolean isResumption;
    private Object timer = "";
    private long dueMillis;

    /** Null for a task that runs on the thread which fires it. */
    private @Nullable TaskThread thread;

    private Duration delay = Duration.ZERO;
    private @Nullable Throwable thrown;

    Scheduled(Callable<V> work, Object given, @Nullable Duration period) {
      super(work);
      Class<?> type = given.getClass();
      // Any other text may hold an identity hash, and so differ from run to run.
      String text = given instanceof Future || given instanceof Record ? "" : given.toString();
      this.name =
          text.matches("\\p{L}+")
              ? text
              : type.isHidden() || type.isAnonymousClass() ? nameFor(type) : type.getSimpleName();
      this.given = given;
      this.hasResult = work == given;
      this.period = period;
      this.isResumption = false;
    }

    Scheduled(String name, Runnable resume) {
      super(resume, null);
      this.name = name;
      this.given = name;
      this.hasResult = false;
      this.period = null;
      this.isResumption = true;
    }

    StepExecutor executor() {
      return StepExecutor.this;
    }

    /** With no {@code wait} it may run at any moment, whatever the clock says. */
    Scheduled<V> arm(@Nullable Duration wait) {
      requireRunning();
      thread =
          isOwn() || isResumption ? null : new TaskThread(name, StepExecutor.this, this::runHere);
      int number = 0;
      do {
        timer = wait == null ? new Work(name, number++) : new Task(name, number++);
      } while (scheduled.putIfAbsent(timer, this) != null);
      if (wait == null) {
        node.setTimer(timer);
      } else {
        delay = wait;
        dueMillis = node.context().extras().clock + TimeRules.millis(wait);
        node.setTimer(timer, wait);
      }
      return this;
    }

    void fire() {
      if (thread == null) {
        runHere();
      } else if (running >= threads && timer instanceof Work) {
        due.addFirst(this::runHere);
      } else if (running >= threads) {
        due.addLast(this::runHere);
      } else {
        running++;
        node.otherThreads.start(thread);
      }
    }

    private void runHere() {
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
      return super.cancel(mayInterrupt && thread != null);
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
