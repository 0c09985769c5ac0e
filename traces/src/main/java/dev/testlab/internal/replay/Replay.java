package dev.testlab.internal.replay;

import dev.testlab.internal.search.Statement;
import dev.testlab.internal.trace.Trace;
import org.jspecify.annotations.Nullable;

/**
 * What came of replaying a trace.
 *
 * @param divergence the first step that went another way than recorded, and how
 * @param taken the steps that could be taken, as they went this time
 */
public record Replay(Status status, Statement reason, @Nullable Statement divergence, Trace taken) {
  /** Whether the violation is still there. */
  public enum Status {
    REPRODUCED,
    FIXED,
    STALE
  }

  Replay with(Status other, Statement why) {
    return new Replay(other, why, divergence, taken);
  }
}
