package dev.testlab.internal.search;

import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.table.Cancelled;
import java.io.UncheckedIOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a task on several threads at once, the caller's among them. Threads start on first need. */
public final class WorkerPool implements AutoCloseable {
  private final ExecutorService helpers = Executors.newCachedThreadPool(WorkerPool::newHelper);
  private final Control control;

  public WorkerPool(Control control) {
    this.control = control;
  }

  /**
   * Gives each of {@code count} threads its number, waits for all, and rethrows the first failure.
   */
  public void run(int count, IntConsumer task) {
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Semaphore finished = new Semaphore(0);
    IntConsumer guarded =
        number -> {
          try {
            task.accept(number);
          } catch (Cancelled e) {
            // Whoever cancelled has left the reason with the control.
          } catch (Throwable thrown) {
            control.stop(
                thrown instanceof OutOfMemoryError
                    ? Stop.MEMORY
                    : thrown instanceof UncheckedIOException ? Stop.DISK : Stop.ABANDONED);
            failure.compareAndSet(null, thrown);
          } finally {
            finished.release();
          }
        };
    for (int i = 1; i < count; i++) {
      int number = i;
      helpers.execute(() -> guarded.accept(number));
    }
    guarded.accept(0);
    finished.acquireUninterruptibly(count);
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw Threads.rethrow(thrown);
    }
  }

  /**
   * A helper may run out of memory while it waits for work. The search meets that too, and reports
   * it.
   */
  private static Thread newHelper(Runnable work) {
    return Threads.create(
        () -> {
          try {
            work.run();
          } catch (OutOfMemoryError e) {
            // The pool starts another when it needs one.
          }
        });
  }

  @Override
  public void close() {
    helpers.shutdown();
  }
}
