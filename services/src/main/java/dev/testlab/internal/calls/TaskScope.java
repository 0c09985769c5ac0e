package dev.testlab.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.calls.Request.Local;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.hooks.Accesses;
import dev.testlab.internal.hooks.Scheduler;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.hooks.Signals;
import dev.testlab.internal.jvm.BaseScope;
import dev.testlab.internal.jvm.Orders;
import dev.testlab.internal.jvm.Sampled;
import dev.testlab.internal.jvm.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scope of a task: it turns what the JVM leaves open into requests. */
final class TaskScope extends BaseScope implements Scheduler, Accesses.Listener {
  static final String LOCK = "lock:";

  /** A draw with up to this many values is always a choice. */
  private static final int FEW_VALUES = 8;

  /** A pool of connections has real threads and a real clock. All that they do is no step. */
  private static final String POOL = "com.zaxxer.hikari.";

  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  final MemoryAccesses memory;
  final List<Object> secrets = new ArrayList<>();

  private final TaskThread thread;
  private final RunningApp app;
  private final Map<Long, Integer> orders = new HashMap<>();
  private int draws;

  TaskScope(TaskThread thread) {
    super(thread.app.host.jvm(), null);
    this.thread = thread;
    this.app = thread.app;
    this.memory = new MemoryAccesses(thread);
  }

  /** Returns the innermost method of the user or of a library. */
  private StackWalker.StackFrame caller() {
    return STACK
        .walk(
            frames ->
                frames
                    .filter(
                        frame ->
                            frame.getDeclaringClass().getClassLoader() == jvm.loader()
                                || frame.getDeclaringClass() == TaskThread.class)
                    .findFirst())
        .orElseThrow();
  }

  private boolean isOwn(StackWalker.StackFrame frame) {
    return requireNonNull(jvm.loader()).isOwn(frame.getDeclaringClass())
        && !frame.getClassName().startsWith("dev.testlab.services.spring.");
  }

  private static boolean isOfPool(StackWalker.StackFrame frame) {
    return frame.getClassName().startsWith(POOL);
  }

  private static String siteOf(StackWalker.StackFrame frame) {
    String type = frame.getClassName().replaceFirst("\\$\\$.*", "");
    return type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethodName();
  }

  @Override
  public void beforeField(@Nullable Object owner, String name, boolean writes) {
    memory.beforeField(owner, name, writes);
  }

  @Override
  public void beforeUse(Object object, boolean walks) {
    memory.beforeUse(object, walks);
  }

  @Override
  public void beforeUnknownAccess(String words) {
    memory.beforeUnknownAccess(words);
  }

  @Override
  public void beforeUncontrolled(String method) {
    if (!app.isBuilding()) {
      throw refuse(
          "calls "
              + method
              + ", which Testlab cannot control. It can control monitors, ReentrantLock,"
              + " ReentrantReadWriteLock, semaphores, latches, queues and futures, but for who"
              + " waits on them");
    }
  }

  @Override
  public void beforeShutdown(Object pool) {
    if (app.memory.isPartOfApp(pool)) {
      throw refuse(
          "shuts a pool of its app down, which Testlab cannot undo for the next run; app.crashes(1)"
              + " ends an app at any step");
    }
  }

  @Override
  public void beforeChange(Object map, @Nullable Object key) {
    memory.beforeChange(map, key);
  }

  @Override
  public int @Nullable [] order(Object table, @Nullable Object[] keys) {
    if (!HashTables.hasAnyOrder(table, keys)) {
      return null;
    } else if (!isOwn(caller())) {
      return repeatableOrder(keys);
    }
    Scope outer = Scopes.swap(null);
    try {
      Orders.Ranking ranking = Orders.rank(table, keys, null);
      return ranking.order(pickOrder(table, keys, ranking));
    } finally {
      Scopes.swap(outer);
    }
  }

  /** A library's tables mostly have names or classes for keys. */
  private static int @Nullable [] repeatableOrder(@Nullable Object[] keys) {
    if (!Stream.of(keys)
        .allMatch(
            key ->
                key instanceof String
                    || key instanceof Enum
                    || key instanceof Class
                    || key instanceof Number)) {
      return null;
    }
    return IntStream.range(0, keys.length)
        .boxed()
        .sorted(
            Comparator.comparing(
                place ->
                    keys[place] instanceof Enum<?> constant
                        ? constant.name()
                        : String.valueOf(keys[place])))
        .mapToInt(place -> place)
        .toArray();
  }

  @Override
  protected int pickOrder(Object table, @Nullable Object[] keys, Orders.Ranking ranking) {
    if (app.isBuilding() || keys.length > Orders.MAX_KEYS) {
      jvm.note(app.isBuilding() ? Sampled.APP_START : Sampled.LARGE_TABLES);
    }
    if (app.isBuilding()) {
      return 0;
    }
    long key = keyOf(table, ranking.content());
    Integer known = orders.get(key);
    if (known == null) {
      List<String> options =
          IntStream.rangeClosed(1, ranking.count())
              .mapToObj(number -> "hash order " + number + " of " + ranking.count())
              .toList();
      known =
          (Integer)
              thread.ask(
                  new Request.Choice(options, memory.isShared(table) ? ranking.content() | 1 : 0));
      orders.put(key, known);
    }
    return known;
  }

  @Override
  protected boolean runsOnCopies() {
    return false;
  }

  @Override
  public Instant now(boolean isDate) {
    StackWalker.StackFrame caller = caller();
    if (isOfPool(caller)) {
      return Instant.now();
    }
    String site = Sites.CLOCK + siteOf(caller);
    if (app.isBuilding() ? isOwn(caller) : jvm.learned.has(site)) {
      return Samples.ORIGIN.plusMillis((Long) thread.ask(Request.Reading.CLOCK));
    }
    return app.isBuilding() ? Samples.ORIGIN : app.sites.time(site);
  }

  @Override
  public long fresh(boolean isNumber) {
    long usual = Hashes.of(Hashes.of(Hashes.of(thread.getName()), app.incarnation), draws++);
    if (app.isBuilding()) {
      app.hasDrawnIds = true;
      return usual;
    }
    String site = Sites.RANDOM + siteOf(caller());
    return jvm.learned.has(site)
        ? (Long) thread.ask(Request.Reading.RANDOM_BITS)
        : app.sites.bits(site, usual);
  }

  @Override
  public long draw(long least, long most) {
    return Samples.number(
        least,
        most,
        sample(
            Samples.count(least, most),
            index -> Samples.number(least, most, index),
            Samples.isWide(least, most)));
  }

  @Override
  public double drawFraction() {
    return Samples.fraction(sample(Samples.COUNT, Samples::fraction, true));
  }

  private int sample(int count, IntFunction<Number> values, boolean isWide) {
    StackWalker.StackFrame caller = caller();
    if (app.isBuilding() || isOfPool(caller)) {
      if (isOwn(caller)) {
        jvm.note(Sampled.APP_START);
      }
      return 0;
    } else if (isWide) {
      jvm.note(Sampled.FRESH_VALUES);
    }
    String site = Sites.RANDOM + siteOf(caller);
    if (count > FEW_VALUES && !jvm.learned.has(site)) {
      return app.sites.sample(site, count);
    }
    return (Integer)
        thread.ask(
            new Request.Choice(
                IntStream.range(0, count)
                    .mapToObj(index -> "random " + values.apply(index))
                    .toList(),
                0));
  }

  @Override
  public boolean sleep(Duration time) {
    if (isOfPool(caller())) {
      return false;
    } else if (!app.isBuilding()) {
      memory.step(new Local("sleeps", Local.Kind.SLEEP, app.millisIfTimed(time)), () -> true);
    }
    return true;
  }

  @Override
  public @Nullable ScheduledExecutorService otherThreads(@Nullable Object pool, int threads) {
    return isOfPool(caller()) ? null : app.tasks.poolFor(pool, threads);
  }

  @Override
  public void beforeHandOver() {
    if (!app.isBuilding()) {
      memory.step(new Local("hands work to another thread", Local.Kind.ACCESS, 0), () -> true);
      // A pool or a library may tell it at any later time whether that work is done.
      memory.hasSeenMemory = true;
    }
  }

  @Override
  public int waitingTasks(Object pool) {
    return app.tasks.unfinishedIn(pool);
  }

  @Override
  public Scheduler scheduler() {
    return this;
  }

  @Override
  public boolean await(BooleanSupplier isDone, @Nullable Duration limit) {
    StackWalker.StackFrame caller = caller();
    if (isOfPool(caller)) {
      return true;
    } else if (app.isBuilding()) {
      if (!app.tasks.runUntil(isDone) && limit == null) {
        throw refuse("waits for something that never happens while the app starts");
      }
      return isDone.getAsBoolean();
    }
    return memory.step(
        limit == null
            ? new Local("goes on after a wait", Local.Kind.WAIT, 0)
            : new Local("goes on after a wait", Local.Kind.TIMED_WAIT, app.millisIfTimed(limit)),
        isDone);
  }

  @Override
  public void awaitMonitor(Object monitor) {
    beforeLock(
        monitor, () -> !app.isHeldByOther(monitor, thread), () -> Thread.holdsLock(monitor), null);
    app.host.vacate(monitor);
  }

  /** A library's lock is a step only once some call has been seen to wait for it. */
  @Override
  public void beforeLock(
      Object lock, BooleanSupplier isFree, BooleanSupplier isHeld, @Nullable Object queue) {
    if (app.isBuilding() || thread.isEnded) {
      return;
    }
    StackWalker.StackFrame caller = caller();
    if (isOfPool(caller)) {
      return;
    }
    String fact = LOCK + lock.getClass().getName();
    boolean isStep = isOwn(caller) || memory.isShared(lock) || jvm.learned.has(fact);
    if (isStep && queue != null) {
      new Waiting(thread).queueUp(queue, lock instanceof ReentrantReadWriteLock.WriteLock, isFree);
    } else if (isStep) {
      memory.step(new Local("takes a lock", Local.Kind.WAIT, 0), isFree);
    } else if (!isFree.getAsBoolean()) {
      throw thread.fail(
          jvm.learned.add(
              List.of(fact),
              "calls wait for each other on a library's "
                  + lock.getClass().getSimpleName()
                  + ", so taking one is a step"));
    }
    thread.locks.add(
        new TaskThread.Held(
            lock,
            isHeld,
            isStep ? Hashes.of(Hashes.of(thread.getName()), app.memory.nameOfLock(lock)) : 0));
  }

  @Override
  public Signals.@Nullable WaitSets waitSets() {
    return app.isBuilding() || isOfPool(caller()) ? null : new Waiting(thread);
  }

  @Override
  public void noteLocal(ThreadLocal<?> local, boolean hasValue) {
    if (thread.given != null && !hasValue) {
      thread.locals.remove(local);
    } else if (thread.given != null && !thread.locals.contains(local) && isOwn(caller())) {
      thread.locals.add(local);
    }
  }

  /** While an app starts, frameworks set system properties and load code, and that is let pass. */
  @Override
  public void reachOutside(String action, String name, boolean staysOpen) {
    boolean isStartUp = (app.isBuilding() && !isOwn(caller())) || isOfPool(caller());
    if ((!isStartUp || action.matches(".*(socket|process).*")) && !jvm.allows(name)) {
      throw refuse(
          action
              + " "
              + name
              + ", which a search would do again and again. Put that behind a port with"
              + " services.dependency(...), or let it happen with setup.allow(\""
              + name
              + "\")");
    }
  }

  /** Only a parallel stream asks. It runs on one thread, so its steps would have one order. */
  @Override
  public BooleanSupplier watchChanges() {
    BooleanSupplier hasChanged = super.watchChanges();
    int before = thread.steps;
    return () -> {
      if (thread.steps != before && !app.isBuilding()) {
        throw refuse(
            "has a parallel stream that runs a statement, calls a port or uses shared memory. Use a"
                + " sequential stream, or hand each element to an executor");
      }
      return hasChanged.getAsBoolean();
    };
  }

  @Override
  protected int remember(Object secret) {
    secrets.add(secret);
    return super.remember(secret);
  }

  @Override
  public Error refuse(String what) {
    return thread.refuse(what);
  }
}
