package dev.testlab.internal.pipeline;

import dev.testlab.internal.search.Threads;
import java.io.IOException;
import java.util.Optional;

/**
 * Writes files on a thread of its own, since an interrupt of the caller would close them half-way.
 */
final class Uninterrupted {
  interface Writing {
    void run() throws IOException;
  }

  private Uninterrupted() {}

  static void run(Writing writing) throws IOException {
    Optional<IOException> failure =
        Threads.call(
            () -> {
              try {
                writing.run();
                return Optional.empty();
              } catch (IOException e) {
                return Optional.of(e);
              }
            });
    if (failure.isPresent()) {
      throw failure.get();
    }
  }
}
