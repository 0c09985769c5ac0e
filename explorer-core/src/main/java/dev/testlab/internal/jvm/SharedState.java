package dev.testlab.internal.jvm;

import dev.testlab.Address;
import dev.testlab.internal.codec.SharedObjects;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.Snapshot;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that outlives a step and belongs to no node: static fields, and what {@code define} handed to
 * factories and properties.
 *
 * <p>In a search each run of users' code must find it as it was at the start, whatever ran before.
 * So it is compared after each run. Once a run has changed it, runs take turns, and each change is
 * undone. Some of the changed states are kept, to show later that no outcome depends on them.
 */
public final class SharedState {
  /** Past this many variables the comparison is spread out, until a change has been seen. */
  private static final int COMPARED_EACH_TIME = 500;

  private static final int ALWAYS_COMPARED_RUNS = 2_000;
  private static final int MAX_SAMPLES = 64;
  private static final int SAMPLES_PER_CHANGE = 8;
  private static final int TRIES_PER_CHANGE = 200;

  /** A counter is also tried this much further on, where a limit on it would show. */
  private static final int FAR_COUNT = 1_000_000_000;

  public final SharedObjects objects = new SharedObjects();
  private final Predicate<Class<?>> isOwnData;
  private final boolean keepsIdentity;
  private final boolean isLive;
  private final List<Field> statics = new CopyOnWriteArrayList<>();
  private final Snapshot start;
  private final ReentrantReadWriteLock turns = new ReentrantReadWriteLock();
  private volatile boolean isChanging;

  /** Threads may lose counts, which only makes them compare more often. */
  private volatile Consumer<List<Field>> onStatics = fields -> {};

  private int runs;

  // Guarded by the write lock.
  private final Map<Set<String>, Tries> tries = new HashMap<>();
  private final List<Sample> samples = new ArrayList<>();
  private @Nullable Sample assumed;

  /** The shared state after a run that changed {@code names}. */
  public record Sample(Set<String> names, Snapshot snapshot) {}

  private static final class Tries {
    final Set<Long> digests = new HashSet<>();
    int count;
  }

  SharedState(Predicate<Class<?>> isOwnData, boolean keepsIdentity, boolean isLive) {
    this.keepsIdentity = keepsIdentity;
    this.isOwnData = isOwnData;
    this.isLive = isLive;
    // Undoing what a library caches would slow each step, but a live run is undone only once.
    this.start = new Snapshot(isLive ? type -> true : isOwnData);
    if (keepsIdentity) {
      pinStatics(constantsOfJdk());
    }
  }

  /** Returns the fields of sentinels such as {@code BigDecimal.ZERO}. */
  private static List<Field> constantsOfJdk() {
    return Stream.of(
            BigDecimal.class,
            BigInteger.class,
            Duration.class,
            Period.class,
            Instant.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class)
        .flatMap(type -> Stream.of(type.getFields()))
        .toList();
  }

  void addStatics(List<Field> fields) {
    start.addStatics(fields);
    statics.addAll(fields);
    onStatics.accept(fields);
    pinStatics(fields);
  }

  private void pinStatics(List<Field> fields) {
    for (Field field : fields) {
      if (!field.getType().isPrimitive()) {
        pin(
            field.getDeclaringClass().getName() + "#" + field.getName(),
            JdkAccess.get(field, null),
            object -> true);
      }
    }
  }

  /** Makes nodes keep a reference to those parts of {@code root} that are {@code wanted}. */
  public void pin(String name, @Nullable Object root, Predicate<Object> wanted) {
    objects.add(name, root, isOwnData, object -> needsName(object) && wanted.test(object));
  }

  /** Looking a name up takes time, and a plain value is copied in any case. */
  private boolean needsName(Object object) {
    boolean isPlain =
        object instanceof Record
            || (object instanceof Comparable && !Heap.isOpen(object.getClass()));
    return !(object instanceof Address) && (keepsIdentity || !isPlain);
  }

  /** Runs {@code define}. What that leaves in static fields is part of the start. */
  public void define(Runnable define) {
    Runnable accept = acceptChanges();
    define.run();
    accept.run();
    pinStatics(statics);
  }

  /** What a static initialiser does to other classes' statics is part of the start. */
  Runnable acceptChanges() {
    return start.acceptChanges();
  }

  /** Returns a snapshot of it as it is now. */
  public Snapshot now() {
    return start.retake();
  }

  public Snapshot start() {
    return start;
  }

  /** Tells whether a run has changed it. */
  public boolean isChanging() {
    return isChanging;
  }

  /** Begins a run of users' code, and returns what {@link #leave} needs. Hot. */
  public @Nullable Lock enter() {
    if (isLive || start.size() == 0) {
      return null;
    }
    Lock lock =
        isChanging || turns.isWriteLockedByCurrentThread() ? turns.writeLock() : turns.readLock();
    lock.lock();
    if (lock == turns.writeLock() && assumed != null) {
      assumed.snapshot().restore();
    }
    return lock;
  }

  public void leave(@Nullable Lock lock) {
    boolean isExclusive = lock == turns.writeLock();
    boolean hasChanged =
        !isLive
            && start.size() > 0
            && (isExclusive
                || isChanging
                || ++runs < ALWAYS_COMPARED_RUNS
                || runs % (1 + start.size() / COMPARED_EACH_TIME) == 0)
            && start.hasChanged();
    isChanging = isChanging || hasChanged;
    if (lock != null && !isExclusive) {
      lock.unlock();
    }
    if (hasChanged && !isExclusive) {
      turns.writeLock().lock();
    }
    try {
      if (hasChanged) {
        sample();
        start.restore();
      }
    } finally {
      if (isExclusive || hasChanged) {
        turns.writeLock().unlock();
      }
    }
  }

  private void sample() {
    Set<String> names = samples.size() < MAX_SAMPLES ? start.changes() : Set.of();
    if (!names.isEmpty()) {
      Tries known = tries.computeIfAbsent(names, unused -> new Tries());
      if (known.digests.size() < SAMPLES_PER_CHANGE
          && known.count++ < TRIES_PER_CHANGE
          && known.digests.add(Digest.of(start.values()))) {
        samples.add(new Sample(names, start.retake()));
        if (known.count == 1 && start.advanceCounters(FAR_COUNT)) {
          samples.add(new Sample(names, start.retake()));
        }
      }
    }
  }

  /** Returns the changed state of that number, or null past the last. Trying one may add more. */
  public @Nullable Sample sample(int number) {
    turns.writeLock().lock();
    try {
      if (number == 0 && !isLive && start.hasChanged()) {
        isChanging = true;
        sample();
        start.restore();
      }
      return number < samples.size() ? samples.get(number) : null;
    } finally {
      turns.writeLock().unlock();
    }
  }

  /** Returns the result of {@code work}, during which no other thread runs users' code. */
  public <T> T alone(Supplier<T> work) {
    turns.writeLock().lock();
    try {
      if (start.hasChanged()) {
        isChanging = true;
        undoChanges();
      }
      return work.get();
    } finally {
      turns.writeLock().unlock();
    }
  }

  /**
   * Lets each run within {@code check} find a changed state instead. Other threads wait meanwhile.
   */
  public void assume(Sample sample, Runnable check) {
    turns.writeLock().lock();
    try {
      assumed = sample;
      check.run();
    } finally {
      assumed = null;
      turns.writeLock().unlock();
    }
  }

  /** Returns the static fields of the user's classes that have been initialised so far. */
  public List<Field> statics() {
    return List.copyOf(statics);
  }

  /** From now on, hands the statics of each class to {@code listener} once it is initialised. */
  public void onStatics(Consumer<List<Field>> listener) {
    onStatics = listener;
  }

  /** Puts back what an app has changed, and keeps a sample to show that nobody else reads it. */
  public void undoChanges() {
    if (start.hasChanged()) {
      sample();
      start.restore();
    }
  }
}
