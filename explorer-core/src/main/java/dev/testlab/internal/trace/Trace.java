package dev.testlab.internal.trace;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.NodeSpec;
import java.util.LinkedHashMap;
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
   * @param link the incident or issue that it was promoted for
   */
  public record Origin(
      String toolVersion, String model, @Nullable String source, @Nullable String link) {}

  public Trace with(Origin other) {
    return new Trace(other, parameters, invariant, start, steps);
  }

  /** Returns a start for each node of a model. One that the trace does not know makes no choice. */
  List<TraceStep> startOfEach(Definition definition) {
    Map<String, TraceStep> starts = new LinkedHashMap<>();
    for (NodeSpec<?> node : definition.nodes()) {
      TraceStep.Cause cause =
          new TraceStep.Cause(node.name(), Action.START, null, null, List.of(), null);
      starts.put(
          node.name(), new TraceStep(cause, new TraceStep.Effect(Map.of(), List.of(), null, "")));
    }
    for (TraceStep step : start) {
      starts.replace(step.cause().node(), step);
    }
    return List.copyOf(starts.values());
  }
}
