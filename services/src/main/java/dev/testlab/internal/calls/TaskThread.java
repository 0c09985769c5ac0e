package dev.testlab.internal.calls;

import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jdbc.AppConnection;
import dev.testlab.internal.jvm.Refusal;
import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.table.Cancelled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread of one call or other task. It runs only while the search waits for it, from one
 * request to the next.
 */
final class TaskThread extends Thread {
  /** A task that catches everything and goes on is left waiting after this many. */
  private static final int MAX_UNWINDS = 200;

  private static final int END_MILLIS = 2_000;

  /** Ends a task whose run is given up. Whatever its handlers then ask for throws again. */
  static final class Unwind extends Error {
    private static final long serialVersionUID = 1L;

    Unwind() {
      super("Testlab has given this run up", null, false, false);
    }
  }

  /** A lock that it has taken. {@code isHeld} can be asked only on this thread. */
  record Held(Object lock, BooleanSupplier isHeld, long digest) {}

  final RunningApp app;
  final TaskScope scope;
  final List<AppConnection> connections = new ArrayList<>();
  final List<Held> locks = new ArrayList<>();

  /** While it waits, whether that is over. */
  BooleanSupplier isFree = () -> true;

  /** The monitor that it has given up for its present wait. */
  volatile @Nullable Object awaitedMonitor;

  Request request = Request.Reading.CLOCK;
  String line = "";
  int steps;
  volatile boolean isEnded;

  // Of a task that another thread has handed over.

  @Nullable Object given;
  @Nullable Throwable thrown;
  boolean hasRescheduled;

  /** Those in which the user's own code has left a value. */
  final List<ThreadLocal<?>> locals = new ArrayList<>();

  /** Why the search cannot go on. */
  @Nullable RuntimeException failure;

  private final Callable<Request.End> work;
  private final Semaphore mayRun = new Semaphore(0);
  private final Semaphore hasStopped = new Semaphore(0);
  private Object reply = true;
  private boolean hasBegun;
  private int unwinds;

  TaskThread(RunningApp app, String name, Callable<Request.End> work) {
    super(null, null, name, Threads.STACK_BYTES, false);
    this.app = app;
    this.work = work;
    this.scope = new TaskScope(this);
    setDaemon(true);
    setContextClassLoader(app.host.jvm().loader());
  }

  @Override
  public void run() {
    Scopes.swap(scope);
    Request.End end;
    try {
      end = work.call();
    } catch (Throwable failed) {
      end = new Request.End(null, failed, false);
    }
    Scopes.swap(null);
    locks.removeIf(held -> !held.isHeld().getAsBoolean());
    request = end;
    line = "";
    hasStopped.release();
  }

  /** On this thread: hands a request to the search, and returns the reply. */
  Object ask(Request next) {
    if (!isEnded) {
      locks.removeIf(held -> !held.isHeld().getAsBoolean());
      // A generated class has no lines, and another name in each loader.
      steps += next.isStep() ? 1 : 0;
      line = next.isStep() && !app.isRepeating ? Scopes.line().replaceFirst("^[^:]*$", "") : "";
      request = next;
      pause();
    }
    requireRunning();
    return reply;
  }

  private void pause() {
    Object monitor = awaitedMonitor;
    hasStopped.release();
    if (monitor == null) {
      mayRun.acquireUninterruptibly();
      return;
    }
    // Only a real wait gives a monitor up, and only an interrupt ends that of one thread alone.
    try {
      while (true) {
        monitor.wait();
      }
    } catch (InterruptedException isItsTurn) {
      // The search has woken it.
    }
  }

  private void wake() {
    if (awaitedMonitor == null) {
      mayRun.release();
    } else {
      super.interrupt();
    }
  }

  @Override
  public void interrupt() {
    if (currentThread() instanceof TaskThread other && other != this) {
      throw other.refuse("interrupts the thread of " + getName());
    }
    super.interrupt();
  }

  void requireRunning() {
    if (isEnded) {
      if (++unwinds > MAX_UNWINDS) {
        hasStopped.release();
        mayRun.acquireUninterruptibly();
      }
      throw new Unwind();
    }
  }

  /** On this thread: ends the task and the search. Returns what to throw. */
  Error fail(RuntimeException cause) {
    failure = failure != null || isEnded ? failure : cause;
    isEnded = true;
    requireRunning();
    return new Unwind();
  }

  Error refuse(String what) {
    return fail(new ModelError(getName() + ": it " + what + Refusal.at()));
  }

  byte[] encode(@Nullable Object value, String what) {
    Scope outer = Scopes.swap(null);
    try {
      return app.host.codec().encode(value);
    } catch (UnsupportedValueException e) {
      throw fail(new ModelError(getName() + ": cannot copy " + what + ": " + e.getMessage()));
    } finally {
      Scopes.swap(outer);
    }
  }

  @Nullable Object decode(byte[] bytes) {
    Scope outer = Scopes.swap(null);
    try {
      return app.host.codec().decode(bytes, null);
    } finally {
      Scopes.swap(outer);
    }
  }

  /** On the search's thread: lets it run up to its next request. */
  void resume(Object given, Duration limit) {
    reply = given;
    if (hasBegun) {
      wake();
    } else {
      hasBegun = true;
      start();
    }
    if (!awaitStop(limit.toMillis())) {
      boolean isBlocked = getState() != State.RUNNABLE;
      String place = Throwables.location(getStackTrace());
      isEnded = true;
      throw new ModelError(
          getName()
              + ": it has not come to its next step after "
              + limit.toSeconds()
              + " s"
              + (place.isEmpty() ? "" : ", and is" + place)
              + ". "
              + (isBlocked
                  ? "It is blocked where Testlab cannot see: on a barrier, in LockSupport.park, on"
                      + " a bucket of a ConcurrentHashMap, or for a connection of a pool that has"
                      + " too few"
                  : "It must not loop for ever; if it is only slow, raise --max-handler-time"));
    }
  }

  private boolean awaitStop(long millis) {
    try {
      return hasStopped.tryAcquire(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Cancelled();
    }
  }

  /** On the search's thread: unwinds it. */
  void end() {
    if (!isEnded && hasBegun && !(request instanceof Request.End)) {
      isEnded = true;
      wake();
      var unused = awaitStop(END_MILLIS);
    }
  }
}
