package dev.testlab.internal.trace;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run that violates {@code invariant}, told by content alone.
 *
 * @param start each node's {@code onStart}; these are not counted as steps
 */
public record Trace(
    Origin origin,
    Map<String, String> parameters,
    String invariant,
    List<TraceStep> start,
    List<TraceStep> steps) {
  /**
   * Where a trace comes from.
   *
   * @param model a bundled name, a class name or a file, as the user gave it
   * @param source for a file, its path from the trace's own folder
   */
  public record Origin(String toolVersion, String model, @Nullable String source) {}
}
