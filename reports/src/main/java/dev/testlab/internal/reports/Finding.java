package dev.testlab.internal.reports;

import dev.testlab.internal.explain.Why;
import dev.testlab.internal.trace.Violation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A violation as it is handed to the user: with its trace's file, if it has one, and the way to run
 * it again.
 *
 * @param stepsFound the length of the run before it was shrunk
 */
public record Finding(
    Violation violation,
    int stepsFound,
    @Nullable Why why,
    @Nullable Path traceFile,
    String rerun) {
  public int steps() {
    return violation.steps();
  }

  public Finding with(@Nullable Why found) {
    return new Finding(violation, stepsFound, found, traceFile, rerun);
  }
}
