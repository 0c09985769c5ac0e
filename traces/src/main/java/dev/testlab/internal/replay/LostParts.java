package dev.testlab.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.trace.Reason;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what a trace names and its model no longer has. A failure that needed such a part may be
 * gone only from the model, so its absence is no fix.
 */
final class LostParts {
  private LostParts() {}

  static Optional<Statement> parameter(Semantics semantics, Trace trace) {
    Set<String> names = semantics.definition.parameters().keySet();
    return trace.parameters().keySet().stream()
        .filter(name -> !names.contains(name) && !name.startsWith(Variant.PREFIX))
        .findFirst()
        .map(
            name ->
                Reason.PARAMETER_IS_GONE.of(name, requireNonNull(trace.parameters().get(name))));
  }

  static Optional<Statement> node(Semantics semantics, Trace trace) {
    return Stream.concat(trace.start().stream(), trace.steps().stream())
        .map(step -> step.cause().node())
        .filter(node -> semantics.definition.indexOf(node) < 0)
        .findFirst()
        .map(Reason.NODE_IS_GONE::of);
  }

  /** The model must have each of the trace's nodes. */
  static Optional<Statement> fault(Semantics semantics, Trace trace) {
    int[] spent = new int[semantics.layout.messages];
    for (int i = 0; i < trace.steps().size(); i++) {
      TraceStep.Cause cause = trace.steps().get(i).cause();
      int node = semantics.definition.indexOf(cause.node());
      int interruptions = cause.restart() == null ? 0 : cause.restart().count();
      List<String> choices = cause.choices().stream().map(Value::show).toList();
      if (!semantics.faults.trySpend(spent, cause.action(), node, interruptions, choices)) {
        return Optional.of(Reason.FAULT_IS_GONE.of(i + 1, trace.steps().get(i).show()));
      }
    }
    return Optional.empty();
  }
}
