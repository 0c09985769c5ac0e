package dev.testlab.runner;

import dev.testlab.internal.reports.Finding;
import dev.testlab.internal.reports.Wording;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One violated property. */
public final class Failure {
  private final Finding finding;

  Failure(Finding finding) {
    this.finding = finding;
  }

  /** Returns the property's name, which is {@code no_exception_in_handler} if a handler threw. */
  public String invariant() {
    return finding.violation().invariant();
  }

  /** Returns the length of the trace. */
  public int steps() {
    return finding.steps();
  }

  /** Returns the steps of the trace, after the nodes have started. */
  public List<Step> schedule() {
    Trace trace = finding.violation().trace();
    return trace == null ? List.of() : trace.steps().stream().map(Failure::stepOf).toList();
  }

  private static Step stepOf(TraceStep step) {
    Map<String, String> changes = new LinkedHashMap<>();
    step.effect().changes().forEach((field, value) -> changes.put(field, value.show()));
    return new Step(
        step.cause().actor(),
        step.show(),
        Collections.unmodifiableMap(changes),
        step.effect().sends().stream().map(TraceStep.Send::show).toList());
  }

  /** Returns the trace's file. A {@code sometimes} that was never reached has none. */
  public Optional<Path> trace() {
    return Optional.ofNullable(finding.traceFile());
  }

  /**
   * Returns a command that shows the failure again, or a Java call if no command can build the
   * model.
   */
  public String rerun() {
    return finding.rerun();
  }

  @Override
  public String toString() {
    return Wording.of(finding.violation().reason());
  }
}
