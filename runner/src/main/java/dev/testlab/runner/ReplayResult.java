package dev.testlab.runner;

import dev.testlab.internal.reports.ReplayReport;

/** The result of replaying a trace. */
public final class ReplayResult {
  /** Whether the trace still shows its violation. */
  public enum Status {
    /** It does, as recorded or in a run near it. */
    REPRODUCED,
    /** The invariant holds along the trace, and in the runs near it. */
    FIXED,
    /** It no longer fits the model, and so says nothing either way. */
    STALE
  }

  private final ReplayReport report;

  ReplayResult(ReplayReport report) {
    this.report = report;
  }

  public Status status() {
    return Status.valueOf(report.replay().status().name());
  }

  /** Returns the name of the property that the trace once violated. */
  public String invariant() {
    return report.replay().taken().invariant();
  }

  /** Returns the reason for the status, and the first step that differs from the record, if any. */
  public String message() {
    return report.message();
  }

  /** Returns the report that the command line prints. Its wording may change. */
  @Override
  public String toString() {
    return report.text();
  }
}
