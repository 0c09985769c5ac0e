package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.JdkAccess;
import java.lang.reflect.Field;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A thread that needs a lock lets the one that holds it run first. */
public final class Locks {
  private Locks() {}

  /** Runs just before {@code synchronized}. */
  public static void beforeMonitor(@Nullable Object monitor) {
    Scheduler scheduler = Scopes.scheduler();
    if (scheduler != null && monitor != null && !Thread.holdsLock(monitor)) {
      scheduler.awaitMonitor(monitor);
    }
  }

  public static void lock(Lock lock) {
    announce(lock, true);
    if (Scopes.scheduler() != null && !isHeldHere(lock)) {
      Waits.uninterruptibly(() -> isFree(lock));
    }
    lock.lock();
  }

  public static void lockInterruptibly(Lock lock) throws InterruptedException {
    announce(lock, true);
    if (!isHeldHere(lock)) {
      Waits.until(() -> isFree(lock));
    }
    lock.lockInterruptibly();
  }

  public static boolean tryLock(Lock lock, long time, TimeUnit unit) throws InterruptedException {
    announce(lock, false);
    return (isHeldHere(lock) || !Waits.timesOut(() -> isFree(lock), time, unit))
        && lock.tryLock(time, unit);
  }

  /** Any thread may ask. A lock of an unknown kind counts as free, and so really blocks. */
  private static boolean isFree(Lock lock) {
    if (lock instanceof ReentrantLock reentrant) {
      return !reentrant.isLocked();
    }
    return !isOfPair(lock)
        || (!(boolean) ask(lock, "isWriteLocked")
            && (lock instanceof ReentrantReadWriteLock.ReadLock
                || count(lock, "getReadLockCount") == 0));
  }

  private static boolean isHeldHere(Lock lock) {
    return lock instanceof ReentrantLock reentrant
        ? reentrant.isHeldByCurrentThread()
        : isOfPair(lock) && count(lock, "getWriteHoldCount") > 0;
  }

  private static boolean isOfPair(Lock lock) {
    return lock.getClass().getEnclosingClass() == ReentrantReadWriteLock.class;
  }

  private static int count(Lock lock, String method) {
    return (int) ask(lock, method);
  }

  /** One half of a read-write lock does not lead back to the whole. */
  private static Object ask(Lock half, String method) {
    Field sync = JdkAccess.field(half.getClass(), "sync");
    return requireNonNull(
        JdkAccess.call(JdkAccess.method(sync.getType(), method), JdkAccess.get(sync, half)));
  }

  private static void announce(Lock lock, boolean waits) {
    Scheduler scheduler = Scopes.scheduler();
    if (scheduler != null && !isHeldHere(lock)) {
      BooleanSupplier isHeld =
          () -> isHeldHere(lock) || (isOfPair(lock) && count(lock, "getReadHoldCount") > 0);
      boolean queues = waits && isOfPair(lock) && !isHeld.getAsBoolean();
      scheduler.beforeLock(
          lock,
          () -> !waits || isFree(lock),
          isHeld,
          queues ? JdkAccess.get(JdkAccess.field(lock.getClass(), "sync"), lock) : null);
    }
  }
}
