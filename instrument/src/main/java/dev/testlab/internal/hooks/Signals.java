package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.JdkAccess;
import java.time.Duration;
import java.util.Date;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** The ways to wait on a monitor or a condition, and to wake those who do. */
@SuppressWarnings("WaitNotInLoop") // The loops are the callers'.
public final class Signals {
  /** Keeps who waits on what, in place of the JVM. */
  public interface WaitSets {
    /** This thread holds the monitor, and has it again afterwards. */
    void waitOn(Object monitor, @Nullable Duration limit);

    /** Returns false if the wait has timed out. The lock is as for {@link #waitOn}. */
    boolean await(Condition condition, HeldLock lock, @Nullable Duration limit);

    /** Wakes all who wait, or else any one on a monitor and the first on a condition. */
    void wake(Object waitSet, boolean all);
  }

  /** The lock of a condition, which its holder has taken {@code holds} times. */
  public record HeldLock(AbstractQueuedSynchronizer sync, int holds) {
    public void release() {
      sync.release(holds);
    }

    public boolean isFree() {
      return stateOf(sync) == 0;
    }

    public void take() {
      sync.acquire(holds);
    }
  }

  private Signals() {}

  private static int stateOf(AbstractQueuedSynchronizer sync) {
    return (int)
        requireNonNull(
            JdkAccess.get(JdkAccess.field(AbstractQueuedSynchronizer.class, "state"), sync));
  }

  /** Returns null where the real method is to run, if only to throw. */
  private static @Nullable WaitSets waitSets(boolean isHeld) {
    Scheduler scheduler = isHeld ? Scopes.scheduler() : null;
    return scheduler == null ? null : scheduler.waitSets();
  }

  /** Returns null unless this thread holds the lock, and that is one of the JDK's. */
  private static @Nullable HeldLock lockOf(Condition condition) {
    return condition instanceof AbstractQueuedSynchronizer.ConditionObject
            && JdkAccess.get(JdkAccess.field(condition.getClass(), "this$0"), condition)
                instanceof AbstractQueuedSynchronizer sync
            && JdkAccess.get(
                    JdkAccess.field(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread"),
                    sync)
                == Thread.currentThread()
        ? new HeldLock(sync, stateOf(sync))
        : null;
  }

  public static void wait(Object monitor) throws InterruptedException {
    wait(monitor, 0, 0);
  }

  public static void wait(Object monitor, long millis) throws InterruptedException {
    wait(monitor, millis, 0);
  }

  public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
    WaitSets sets = waitSets(Thread.holdsLock(monitor));
    if (sets == null || millis < 0 || Thread.currentThread().isInterrupted()) {
      monitor.wait(millis, nanos);
    } else {
      sets.waitOn(
          monitor, millis == 0 && nanos == 0 ? null : Duration.ofMillis(Math.max(1, millis)));
    }
  }

  public static void timedWait(TimeUnit unit, Object monitor, long time)
      throws InterruptedException {
    if (time > 0) {
      wait(monitor, Math.max(1, unit.toMillis(time)), 0);
    }
  }

  public static void notify(Object monitor) {
    monitor.notify();
    wake(monitor, false);
  }

  public static void notifyAll(Object monitor) {
    monitor.notifyAll();
    wake(monitor, true);
  }

  public static void signal(Condition condition) {
    condition.signal();
    wake(condition, false);
  }

  public static void signalAll(Condition condition) {
    condition.signalAll();
    wake(condition, true);
  }

  private static void wake(Object waitSet, boolean all) {
    WaitSets sets = waitSets(true);
    if (sets != null) {
      sets.wake(waitSet, all);
    }
  }

  /** Returns nothing where the real method is to run, or else whether a signal came in time. */
  private static Optional<Boolean> controlled(Condition condition, @Nullable Duration limit) {
    HeldLock lock = lockOf(condition);
    WaitSets sets = waitSets(lock != null);
    return sets == null || lock == null
        ? Optional.empty()
        : Optional.of(sets.await(condition, lock, limit));
  }

  public static void awaitUninterruptibly(Condition condition) {
    if (controlled(condition, null).isEmpty()) {
      condition.awaitUninterruptibly();
    }
  }

  public static void await(Condition condition) throws InterruptedException {
    if (Thread.currentThread().isInterrupted() || controlled(condition, null).isEmpty()) {
      condition.await();
    }
  }

  public static boolean await(Condition condition, long time, TimeUnit unit)
      throws InterruptedException {
    return awaitNanos(condition, unit.toNanos(time)) > 0;
  }

  public static boolean awaitUntil(Condition condition, Date deadline) throws InterruptedException {
    return await(
        condition,
        deadline.toInstant().toEpochMilli() - Clocks.currentTimeMillis(),
        TimeUnit.MILLISECONDS);
  }

  public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
    Optional<Boolean> isSignalled =
        Thread.currentThread().isInterrupted()
            ? Optional.empty()
            : controlled(condition, Duration.ofNanos(Math.max(0, nanos)));
    return isSignalled.isEmpty() ? condition.awaitNanos(nanos) : isSignalled.get() ? nanos : 0;
  }
}
