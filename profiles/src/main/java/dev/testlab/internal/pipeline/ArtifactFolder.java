package dev.testlab.internal.pipeline;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the trace in an artifact's folder. */
public final class ArtifactFolder {
  private ArtifactFolder() {}

  /** Returns the shortest trace if {@code given} is such a folder, and otherwise {@code given}. */
  public static Path traceAt(Path given) {
    return shortestTrace(given).orElse(given);
  }

  static Optional<Path> shortestTrace(Path folder) {
    return Stream.of(Artifacts.MINIMAL, Artifacts.FULL)
        .map(folder::resolve)
        .filter(Files::exists)
        .findFirst();
  }
}
