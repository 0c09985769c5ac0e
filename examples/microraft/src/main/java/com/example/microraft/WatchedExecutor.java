package com.example.microraft;

import io.microraft.executor.RaftNodeExecutor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * MicroRaft's tasks catch whatever is thrown, and only log it. This makes such a line fail the
 * step.
 */
final class WatchedExecutor implements RaftNodeExecutor {
  private static final ThreadLocal<LogRecord> ERROR = new ThreadLocal<>();
  private static final Logger LOGGER = Logger.getLogger("io.microraft");

  static {
    LOGGER.setLevel(Level.SEVERE);
    LOGGER.setUseParentHandlers(false);
    LOGGER.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            if (line.getThrown() != null) {
              ERROR.set(line);
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
  }

  private final ScheduledExecutorService executor;

  WatchedExecutor(ScheduledExecutorService executor) {
    this.executor = executor;
  }

  @Override
  public void execute(Runnable task) {
    executor.execute(new Watched(task));
  }

  @Override
  public void submit(Runnable task) {
    execute(task);
  }

  @Override
  public void schedule(Runnable task, long delay, TimeUnit unit) {
    executor.schedule(new Watched(task), delay, unit);
  }

  private record Watched(Runnable task) implements Runnable {
    @Override
    public void run() {
      // Whatever was logged on this thread before is not this task's.
      ERROR.remove();
      task.run();
      LogRecord line = ERROR.get();
      ERROR.remove();
      if (line != null) {
        throw new IllegalStateException(
            line.getMessage() + ": " + line.getThrown(), line.getThrown());
      }
    }

    /** Names its timer in a trace. */
    @Override
    public String toString() {
      return task.getClass().isHidden() ? "lambda" : task.getClass().getSimpleName();
    }
  }
}
