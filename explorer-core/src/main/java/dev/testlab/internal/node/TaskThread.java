package dev.testlab.internal.node;

import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The thread of one task of an opaque node. It is a real one, so that the task has its own locks
 * and thread-locals, and can be left in the middle. But it runs only while the thread that resumed
 * it waits, so the node never does two things at once.
 */
final class TaskThread {
  private static final List<Field> LOCALS =
      List.of(
          JdkAccess.field(Thread.class, "threadLocals"),
          JdkAccess.field(Thread.class, "inheritableThreadLocals"));

  /** The name of its task in a trace. */
  final String task;

  final StepExecutor pool;

  /** The thread-locals in which it has a value. */
  final List<ThreadLocal<?>> filled = new ArrayList<>();

  /** What those held when its task ended. */
  final List<@Nullable Object> leftValues = new ArrayList<>();

  private final Runnable work;
  private final Semaphore mayRun = new Semaphore(0);
  private final Semaphore hasStopped = new Semaphore(0);

  // The semaphores order every use of these.
  private @Nullable Scope scope;
  private @Nullable Throwable failure;
  private List<@Nullable Object> locals;
  private @Nullable ClassLoader loader;
  private boolean hasBegun;
  private boolean isOver;
  private boolean isSuspended;
  private boolean hasInterrupt;

  /** Like any thread, it inherits the inheritable locals of the one that makes it. */
  TaskThread(String task, StepExecutor pool, Runnable work) {
    this.locals = localsOf(new Thread("never started"));
    this.task = task;
    this.pool = pool;
    this.work = work;
  }

  /** Makes it pass for the thread on which {@code earlier} ran. */
  void takeOver(TaskThread earlier) {
    locals = earlier.locals;
    filled.addAll(earlier.filled);
  }

  private static List<@Nullable Object> localsOf(Thread thread) {
    return LOCALS.stream().<@Nullable Object>map(field -> JdkAccess.get(field, thread)).toList();
  }

  /** Called by its carrier. */
  void runHere() {
    try {
      for (int i = 0; i < locals.size(); i++) {
        JdkAccess.set(LOCALS.get(i), Thread.currentThread(), locals.get(i));
      }
      Thread.currentThread().setContextClassLoader(loader);
      Scopes.swap(scope);
      work.run();
    } catch (Throwable thrown) {
      failure = thrown;
    } finally {
      end();
    }
  }

  private void end() {
    isOver = true;
    Scopes.swap(null);
    filled.forEach(local -> leftValues.add(local.get()));
    locals = localsOf(Thread.currentThread());
    LOCALS.forEach(field -> JdkAccess.set(field, Thread.currentThread(), null));
  }

  /** Lets the thread that resumed it go on. */
  void stop() {
    hasStopped.release();
  }

  /** Runs it in {@code within} until it waits or ends, and returns what its task threw. */
  @Nullable Throwable runIn(Scope within, Set<Carrier> used) {
    scope = within;
    if (hasBegun) {
      mayRun.release();
    } else {
      hasBegun = true;
      loader = Thread.currentThread().getContextClassLoader();
      Carrier.start(this, used);
    }
    hasStopped.acquireUninterruptibly();
    return failure;
  }

  /** Called on this thread. It returns at the next {@link #runIn}. */
  void suspendItself() {
    hasInterrupt = Thread.interrupted();
    isSuspended = true;
    stop();
    mayRun.acquireUninterruptibly();
    isSuspended = false;
    Scopes.swap(scope);
    if (hasInterrupt) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes an interrupt if it is suspended, and tells whether it did. */
  boolean keepsInterrupt() {
    hasInterrupt |= isSuspended;
    return isSuspended;
  }

  boolean hasInterrupt() {
    return hasInterrupt;
  }

  boolean isOver() {
    return isOver;
  }
}
