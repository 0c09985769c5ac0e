package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.jvm.Threads;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A real thread that runs one {@link TaskThread} after another. Starting a new one takes far longer
 * than a step.
 */
final class Carrier extends Thread {
  private static final int MAX_IDLE = 64;
  private static final int IDLE_SECONDS = 1;
  private static final Deque<Carrier> IDLE = new LinkedBlockingDeque<>(MAX_IDLE);

  private final Semaphore hasTask = new Semaphore(0);
  private volatile @Nullable TaskThread task;

  private Carrier() {
    super(null, null, "testlab task", Threads.STACK_BYTES, false);
    setDaemon(true);
  }

  /**
   * Runs {@code task} on a thread that is not yet among {@code used}, which may own locks that it
   * must not.
   */
  static void start(TaskThread task, Set<Carrier> used) {
    Carrier carrier = IDLE.stream().filter(idle -> !used.contains(idle)).findFirst().orElse(null);
    if (carrier == null || !IDLE.remove(carrier)) {
      carrier = new Carrier();
      carrier.start();
    }
    used.add(carrier);
    carrier.task = task;
    carrier.hasTask.release();
  }

  /** Returns null on any other thread. */
  static @Nullable TaskThread currentTask() {
    return Thread.currentThread() instanceof Carrier carrier ? carrier.task : null;
  }

  @Override
  public void run() {
    hasTask.acquireUninterruptibly();
    boolean isKept;
    do {
      TaskThread running = requireNonNull(task);
      running.runHere();
      task = null;
      setContextClassLoader(null);
      isKept = IDLE.offerFirst(this);
      running.stop();
    } while (isKept && awaitTask());
  }

  private boolean awaitTask() {
    while (true) {
      try {
        if (hasTask.tryAcquire(IDLE_SECONDS, TimeUnit.SECONDS)) {
          return true;
        } else if (IDLE.remove(this)) {
          return false;
        }
      } catch (InterruptedException ofTheLastTask) {
        // The next one must not see it.
      }
    }
  }

  /** A real interrupt would reach a suspended thread at no fixed moment. */
  @Override
  public void interrupt() {
    TaskThread running = task;
    if (running != null && !running.keepsInterrupt()) {
      super.interrupt();
    }
  }
}
