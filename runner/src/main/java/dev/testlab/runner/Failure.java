package dev.testlab.runner;

import dev.testlab.internal.reports.Finding;
import java.nio.file.Path;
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
    return finding.violation().message();
  }
}
