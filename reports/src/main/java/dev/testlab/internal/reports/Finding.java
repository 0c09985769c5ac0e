package dev.testlab.internal.reports;

import dev.testlab.internal.trace.Violation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A violation as it is handed to the user: with its trace's file, if it has one, and the way to run
 * it again.
 */
public record Finding(Violation violation, @Nullable Path traceFile, String rerun) {
  public int steps() {
    return violation.trace() == null ? 0 : violation.trace().steps().size();
  }
}
