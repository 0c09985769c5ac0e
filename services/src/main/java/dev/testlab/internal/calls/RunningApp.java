package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Refinement;
import dev.testlab.internal.jvm.SharedState;
import dev.testlab.internal.memory.Memory;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One real copy of an app: its objects, and a thread for each task that has begun. */
final class RunningApp {
  /** Building a Spring context takes far longer than a step. */
  private static final int BUILD_TIME_FACTOR = 12;

  final Host host;
  final Links links;
  final Memory memory;
  final Tasks tasks = new Tasks(this);

  /** Tells the ids that this copy draws from those of the copies before a crash. */
  final long incarnation;

  Sites sites = Sites.plain();
  boolean hasDrawnIds;

  /** Whether its tasks take steps that are known, lines and all. */
  boolean isRepeating;

  /** While it is built, how far its factory has come. */
  Position factoryAt;

  /** Once it is built, what its tasks have done; null if that is not known. */
  @Nullable AppLog at;

  private final Map<String, TaskThread> threads = new LinkedHashMap<>();
  private final Set<Class<?>> knownClasses = new HashSet<>();
  private @Nullable Object service;

  /** The statics as its factory has left them so far. */
  private @Nullable Snapshot staticsOfFactory;

  private boolean isBuilt;

  RunningApp(Host host, Position start, boolean isFirstBuild) {
    this.host = host;
    this.factoryAt = start;
    this.incarnation = start.digest;
    this.links = new Links(host, isFirstBuild);
    this.memory = new Memory(requireNonNull(host.jvm().loader()));
  }

  boolean isBuilding() {
    return !isBuilt;
  }

  long millisIfTimed(Duration time) {
    return App.isTimed(host.jvm().learned)
        ? Math.min(time.toMillis(), Duration.ofDays(3_650).toMillis())
        : 0;
  }

  boolean isHeldByOther(Object monitor, @Nullable TaskThread asking) {
    return threads.values().stream()
        .anyMatch(
            thread ->
                thread != asking
                    && thread.locks.stream()
                        .anyMatch(
                            held ->
                                held.lock() == monitor
                                    || (monitor instanceof MemoryAccesses.KeyLock key
                                        && key.equals(held.lock()))));
  }

  /**
   * Runs {@code work} among this copy's statics. Afterwards they are as at the model's start again.
   */
  <T> T among(Supplier<T> work) {
    SharedState shared = host.jvm().shared;
    shared.undoChanges();
    if (staticsOfFactory != null) {
      staticsOfFactory.restore();
    }
    memory.reinstate();
    shared.onStatics(this::meetStatics);
    try {
      if (isBuilt) {
        meetStatics(shared.statics());
      }
      return work.get();
    } finally {
      staticsOfFactory = isBuilt ? null : shared.now();
      shared.onStatics(fields -> {});
      shared.undoChanges();
    }
  }

  void runAmong(Runnable work) {
    among(
        () -> {
          work.run();
          return this;
        });
  }

  private void meetStatics(List<Field> statics) {
    if (isBuilt) {
      statics.stream()
          .filter(field -> !knownClasses.contains(field.getDeclaringClass()))
          .collect(
              Collectors.groupingBy(
                  Field::getDeclaringClass, LinkedHashMap::new, Collectors.toList()))
          .forEach(
              (type, fields) -> {
                knownClasses.add(type);
                memory.addStatics(fields);
              });
    }
  }

  /** Lets the factory run up to its next request. */
  Position.Segment build(Reply reply) {
    TaskThread thread =
        threads.computeIfAbsent(host.name(), name -> new TaskThread(this, name, this::runFactory));
    Position.Segment segment =
        resume(thread, reply, host.watch().limit.multipliedBy(BUILD_TIME_FACTOR));
    if (service != null && segment.request() instanceof Request.End) {
      threads.clear();
      links.forgetSessions();
      isBuilt = true;
      memory.addRoot(service, host.name());
      host.functions().forEach(function -> memory.addRoot(function, host.name()));
      tasks.addTo(memory);
      meetStatics(host.jvm().shared.statics());
    }
    return segment;
  }

  private Request.End runFactory() {
    Object built = host.build(links);
    tasks.announceEarly((TaskThread) Thread.currentThread());
    service = built;
    return new Request.End(new byte[0], null, false);
  }

  /** Gives a task its reply, or starts it, and lets it run up to its next request. */
  Position.Segment run(String task, boolean starts, Reply reply, long position) {
    if (starts) {
      threads.put(task, new TaskThread(this, task, workOf(task)));
    }
    TaskThread thread = requireNonNull(threads.get(task));
    memory.nameAfter(position);
    return resume(thread, reply, host.watch().limit);
  }

  private Callable<Request.End> workOf(String task) {
    return host.call(task, requireNonNull(service))
        .<Callable<Request.End>>map(
            call ->
                () ->
                    new Request.End(
                        ((TaskThread) Thread.currentThread())
                            .encode(call.call(), "what it returns"),
                        null,
                        false))
        .orElseGet(() -> tasks.work(task));
  }

  private Position.Segment resume(TaskThread thread, Reply reply, Duration limit) {
    long before = memory.version() + digestOfLocks();
    thread.resume(reply.value(), limit);
    if (thread.failure != null) {
      throw thread.failure;
    }
    requireNoIntrusion();
    ModelError.requireNoMistake(host.jvm());
    if (thread.request instanceof Request.End end && end.thrown() != null) {
      requireOwnFault(thread.getName(), end.thrown());
    }
    Set<String> changed = memory.update();
    Refinement news = MemoryAccesses.newsIn(host.jvm().learned, changed);
    if (news != null) {
      throw news;
    }
    List<Object> secrets = List.copyOf(thread.scope.secrets);
    thread.scope.secrets.clear();
    changed.addAll(thread.scope.memory.changedInStep);
    thread.scope.memory.changedInStep.clear();
    return new Position.Segment(
        thread.request,
        thread.line,
        memory.version() + digestOfLocks() - before,
        thread.scope.memory.hasSeenMemory,
        secrets,
        Set.copyOf(changed));
  }

  private long digestOfLocks() {
    long digest = 0;
    for (TaskThread thread : threads.values()) {
      for (TaskThread.Held held : thread.locks) {
        digest += held.digest();
      }
    }
    return digest;
  }

  Collection<TaskThread> threads() {
    return threads.values();
  }

  void requireNoIntrusion() {
    String intrusion = links.intrusion;
    if (intrusion != null) {
      throw new ModelError(host.name() + ": " + intrusion);
    }
  }

  /** A class that is missing is no outcome of a call, however the call wraps that. */
  private static void requireOwnFault(String task, Throwable thrown) {
    for (Throwable link : Throwables.chainOf(thrown)) {
      if (Throwables.isOutOfMemory(link)) {
        throw (OutOfMemoryError) link;
      } else if (link instanceof LinkageError || link instanceof InputException) {
        throw new ModelError(
            ModelError.kindOf(link),
            task
                + ": "
                + (link instanceof InputException
                    ? link.getMessage()
                    : "it needs a class that cannot be loaded (check the class path): "
                        + Throwables.summary(link)));
      }
    }
  }

  boolean isFree(String task) {
    return requireNonNull(threads.get(task)).isFree.getAsBoolean();
  }

  /** Gives up its tasks. That can change only objects, which the next {@link #reset} puts back. */
  void endThreads() {
    at = null;
    // One that waits on a monitor can end only once nobody holds that.
    threads.values().stream()
        .sorted(
            Comparator.comparingInt(
                thread -> thread.awaitedMonitor == null ? Integer.MIN_VALUE : -thread.locks.size()))
        .forEach(TaskThread::end);
    threads.clear();
  }

  /** Goes back to just after it was built. */
  void reset() {
    endThreads();
    memory.reset();
    tasks.reset();
    links.forgetSessions();
    at = AppLog.after(factoryAt);
  }

  void close() {
    runAmong(
        () -> {
          reset();
          links.isClosed = true;
          if (service instanceof AutoCloseable closeable) {
            host.watch()
                .watched("the app " + host.name() + ", in closing", () -> closeQuietly(closeable));
          }
        });
  }

  private void closeQuietly(AutoCloseable closeable) {
    Jvm.Entered outer = host.jvm().enter(null);
    try {
      closeable.close();
    } catch (Exception | LinkageError e) {
      // Its database and its ports no longer answer, and no verdict depends on it.
    } finally {
      outer.leave();
    }
  }
}
