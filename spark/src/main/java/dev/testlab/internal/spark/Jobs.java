package dev.testlab.internal.spark;

import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.table.Cancelled;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Runs Spark jobs for one search. If Spark gives one up, the search is stopped, and is incomplete.
 */
final class Jobs {
  private static final long TICK_MILLIS = 50;

  private final JavaSparkContext context;
  private final Control control;

  Jobs(JavaSparkContext context, Control control) {
    this.context = context;
    this.control = control;
  }

  <T> T run(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      if (!control.isStopped()) {
        control.stop(Stop.CLUSTER);
        String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        control.notes.add(Note.SPARK_FAILED.of(message));
      }
      throw new Cancelled();
    }
  }

  /** Gives the job up as soon as the search is stopped. */
  <T> T cancellable(Supplier<T> job) {
    if (control.isStopped()) {
      throw new Cancelled();
    }
    CountDownLatch done = new CountDownLatch(1);
    Threads.create(() -> cancelOnStop(done)).start();
    try {
      return run(job);
    } finally {
      synchronized (this) {
        done.countDown();
      }
    }
  }

  private void cancelOnStop(CountDownLatch done) {
    try {
      while (!done.await(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        // The driver has nothing else to do while a job runs.
        control.offerTurn();
        synchronized (this) {
          if (control.isStopped() && done.getCount() > 0 && !context.sc().isStopped()) {
            context.cancelAllJobs();
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
