package dev.testlab.internal.runner;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.jvm.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Writes files on a thread of its own, since an interrupt of the caller would close them half-way.
 */
public final class Uninterrupted {
  /** Work on files. */
  public interface Writing {
    void run() throws IOException;
  }

  /** Work on files that has a result. */
  interface Call<T> {
    T get() throws IOException;
  }

  private Uninterrupted() {}

  public static void run(Writing writing) throws IOException {
    call(
        () -> {
          writing.run();
          return writing;
        });
  }

  static <T> T call(Call<T> work) throws IOException {
    try {
      return Threads.call(
          () -> {
            try {
              return work.get();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
