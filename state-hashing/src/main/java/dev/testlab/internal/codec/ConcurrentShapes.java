package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Locks, counters and completed futures.
 *
 * <p>A node's steps count as the work of one thread, though they run on any. So a lock that one
 * step leaves held is held, as many times, by the thread that decodes it for the next.
 */
final class ConcurrentShapes {
  private static final String PACKAGE = "java.util.concurrent.";

  private ConcurrentShapes() {}

  static @Nullable Shape of(Class<?> type) {
    return switch (type.getName().substring(PACKAGE.length())) {
      // A lock shares its state with its conditions and its other half, through one inner object.
      case "locks.ReentrantLock",
          "locks.ReentrantReadWriteLock",
          "locks.ReentrantReadWriteLock$ReadLock",
          "locks.ReentrantReadWriteLock$WriteLock" ->
          new MirrorShape(type, Sharing.MUTABLE)
              .describedBy(
                  (lock, describer) ->
                      new Value.Struct(
                          type.getSimpleName(),
                          ((Value.Struct) describer.value(Internals.get(lock, "sync"))).fields()));
      case "locks.ReentrantLock$FairSync", "locks.ReentrantLock$NonfairSync" -> exclusive(type);
      case "locks.ReentrantReadWriteLock$FairSync", "locks.ReentrantReadWriteLock$NonfairSync" ->
          readWrite(type);
      case "locks.AbstractQueuedSynchronizer$ConditionObject",
          "locks.AbstractQueuedLongSynchronizer$ConditionObject" ->
          new MirrorShape(type, Sharing.MUTABLE).describedByClass();
      case "locks.StampedLock" ->
          new MirrorShape(
                  type, Sharing.MUTABLE, "readLockView", "writeLockView", "readWriteLockView")
              .describedByField("state");
      case "Semaphore" ->
          PartsShape.mutable(
                  Semaphore.class,
                  parts -> new Semaphore(parts.number("permits"), parts.flag("fair")))
              .part("permits", Semaphore::availablePermits)
              .part("fair", Semaphore::isFair);
      case "CountDownLatch" ->
          PartsShape.mutable(
                  CountDownLatch.class, parts -> new CountDownLatch(parts.number("count")))
              .part("count", latch -> (int) latch.getCount());
      case "atomic.LongAdder" ->
          JdkShapes.mutable(
              LongAdder.class,
              LongAdder::sum,
              Long.class,
              sum -> {
                LongAdder adder = new LongAdder();
                adder.add(sum);
                return adder;
              });
      case "atomic.DoubleAdder" ->
          JdkShapes.mutable(
              DoubleAdder.class,
              DoubleAdder::sum,
              Double.class,
              sum -> {
                DoubleAdder adder = new DoubleAdder();
                adder.add(sum);
                return adder;
              });
      case "atomic.LongAccumulator" ->
          new MirrorShape(type, Sharing.MUTABLE)
              .describedBy((it, describer) -> describer.value(((Number) it).longValue()));
      case "atomic.DoubleAccumulator" ->
          new MirrorShape(type, Sharing.MUTABLE)
              .describedBy((it, describer) -> describer.value(((Number) it).doubleValue()));
      case "atomic.AtomicStampedReference", "atomic.AtomicMarkableReference" ->
          new MirrorShape(type, Sharing.MUTABLE).describedByField("pair");
      case "atomic.AtomicStampedReference$Pair", "atomic.AtomicMarkableReference$Pair" ->
          new MirrorShape(type, Sharing.VALUE);
      case "CompletableFuture" -> future(type);
      // How a future holds null or an exception.
      case "CompletableFuture$AltResult" ->
          PartsShape.<Object>value(type, parts -> outcome(parts.orNull("ex", Throwable.class)))
              .part("ex", outcome -> Internals.get(outcome, "ex"));
      default -> null;
    };
  }

  private static Shape exclusive(Class<?> type) {
    Function<Object, ReentrantLock> lock = sync -> around(sync, new ReentrantLock());
    return PartsShape.unnamed(
            type,
            parts -> {
              ReentrantLock copy = new ReentrantLock(parts.flag("fair"));
              take(copy, parts.number("holds"));
              return Internals.get(copy, "sync", Object.class);
            })
        .part("holds", sync -> lock.apply(sync).getHoldCount())
        .part("fair", sync -> lock.apply(sync).isFair())
        .checkedBy(
            (sync, out) -> {
              ReentrantLock it = lock.apply(sync);
              refuseIfHeldElsewhere(it.isLocked() && !it.isHeldByCurrentThread());
            });
  }

  private static Shape readWrite(Class<?> type) {
    Function<Object, ReentrantReadWriteLock> lock =
        sync -> around(sync, new ReentrantReadWriteLock());
    return PartsShape.unnamed(
            type,
            parts -> {
              ReentrantReadWriteLock copy = new ReentrantReadWriteLock(parts.flag("fair"));
              take(copy.writeLock(), parts.number("writeHolds"));
              take(copy.readLock(), parts.number("readHolds"));
              return Internals.get(copy, "sync", Object.class);
            })
        .part("readHolds", sync -> lock.apply(sync).getReadHoldCount())
        .part("writeHolds", sync -> lock.apply(sync).getWriteHoldCount())
        .part("fair", sync -> lock.apply(sync).isFair())
        .checkedBy(
            (sync, out) -> {
              ReentrantReadWriteLock it = lock.apply(sync);
              refuseIfHeldElsewhere(
                  it.getReadLockCount() != it.getReadHoldCount()
                      || (it.isWriteLocked() && !it.isWriteLockedByCurrentThread()));
            });
  }

  /** Returns {@code lock}, whose getters now tell of {@code sync}. */
  private static <T> T around(Object sync, T lock) {
    Internals.set(lock, "sync", sync);
    return lock;
  }

  @SuppressWarnings("LockNotBeforeTry") // The user's code unlocks it.
  private static void take(Lock lock, int times) {
    for (int i = 0; i < times; i++) {
      lock.lock();
    }
  }

  private static void refuseIfHeldElsewhere(boolean isHeldElsewhere) {
    if (isHeldElsewhere) {
      throw new UnsupportedValueException(
          "a lock that another thread holds; lock and unlock it only in the node's handlers");
    }
  }

  /** Whoever is to complete an open future holds the original, and would not reach the copy. */
  private static Shape future(Class<?> type) {
    return new MirrorShape(type, Sharing.MUTABLE, "stack")
        .beforeWrite(
            future -> {
              if (!((CompletableFuture<?>) future).isDone()) {
                throw new UnsupportedValueException(
                    "a java.util.concurrent.CompletableFuture that is not complete; keep what it"
                        + " waits for as plain data");
              }
            })
        .describedBy(
            (future, describer) -> {
              Object result = Internals.get(future, "result", Object.class);
              boolean isWrapped = result.getClass().getEnclosingClass() == type;
              return new Value.Struct(
                  type.getSimpleName(),
                  Map.of(
                      "result", describer.value(isWrapped ? Internals.get(result, "ex") : result)));
            });
  }

  private static Object outcome(@Nullable Throwable failure) {
    return Internals.get(
        failure == null
            ? CompletableFuture.completedFuture(null)
            : CompletableFuture.failedFuture(failure),
        "result",
        Object.class);
  }
}
