package dev.testlab.internal.trace;

import dev.testlab.internal.search.Statement;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A violated property. A {@code sometimes} that was never reached has no trace.
 *
 * @param seed of the run, if a seeded search found it
 */
public record Violation(
    String invariant, Statement reason, @Nullable Trace trace, OptionalLong seed) {
  public int steps() {
    return trace == null ? 0 : trace.steps().size();
  }
}
