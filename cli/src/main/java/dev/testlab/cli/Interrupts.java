package dev.testlab.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into an interrupt of the command, and lets it report before the JVM
 * ends.
 */
final class Interrupts {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** The last checkpoint of a large search can take minutes to write. */
  private static final Duration PATIENCE_FOR_SAVING = Duration.ofMinutes(15);

  private static volatile Duration patience = PATIENCE;

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile int exitCode = ExitCodes.INCOMPLETE;

  Interrupts(Thread command) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (finished.getCount() > 0) {
                    command.interrupt();
                    awaitFinish();
                    Runtime.getRuntime().halt(exitCode);
                  }
                }));
  }

  static void allowForSaving(boolean maySave) {
    patience = maySave ? PATIENCE_FOR_SAVING : PATIENCE;
  }

  private void awaitFinish() {
    try {
      if (!finished.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        System.err.println("testlab: interrupted, and gave up waiting for a result");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void exit(int code) {
    exitCode = code;
    finished.countDown();
    System.exit(code);
  }
}
