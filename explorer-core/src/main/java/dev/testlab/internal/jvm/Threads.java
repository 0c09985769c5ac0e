package dev.testlab.internal.jvm;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Makes the threads that run users' code. */
public final class Threads {
  /** Room for the deepest value that the codec accepts. */
  public static final long STACK_BYTES = 32L << 20;

  private Threads() {}

  /** Returns a daemon thread, since nothing can end one whose handler hangs. */
  public static Thread create(Runnable task) {
    Thread thread = new Thread(null, task, "testlab", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /** Runs {@code job} on such a thread, and waits for it through any interrupt. */
  public static <T> T call(Supplier<T> job) {
    try {
      return CompletableFuture.supplyAsync(job, task -> create(task).start()).join();
    } catch (CompletionException e) {
      throw rethrow(requireNonNull(e.getCause()));
    }
  }

  /** Throws what another thread caught. */
  public static RuntimeException rethrow(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    throw thrown instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException(thrown);
  }
}
