package dev.testlab.runner;

import dev.testlab.internal.reports.ExplorationReport;
import java.util.List;
import java.util.OptionalDouble;

/** The result of an exploration. */
public final class Result {
  private final ExplorationReport report;

  Result(ExplorationReport report) {
    this.report = report;
  }

  public Verdict verdict() {
    return Verdict.valueOf(report.exploration().verdict().name());
  }

  /** Returns a sentence on what the verdict rests on, or on what went wrong. */
  public String message() {
    return report.message();
  }

  /** Returns the number of distinct states that the search kept in its last round. */
  public long states() {
    return report.exploration().coverage().states();
  }

  /** Returns the number of events that the search covered, each counted once per state. */
  public long transitions() {
    return report.exploration().coverage().transitions();
  }

  /** Returns the number of complete runs that a stateless or seeded search made; otherwise 0. */
  public long executions() {
    return report.exploration().coverage().means().executions();
  }

  /**
   * Returns a bound on the chance that a state went unexplored because two shared a fingerprint.
   */
  public double collisionProbability() {
    return report.exploration().collisionProbability();
  }

  /**
   * For {@link Verdict#SAMPLED}, returns a bound, of 95% confidence, on the share of such runs that
   * fail.
   */
  public OptionalDouble failureRateBound() {
    return report.exploration().failureRateBound();
  }

  /**
   * Returns each {@code sometimes} that never held and each {@code atEnd} that met no end, if the
   * search was finished.
   */
  public List<String> unreached() {
    return report.exploration().unreached();
  }

  /**
   * Returns the violations, shortest first. A search that keeps going may have some even if it ends
   * in an error.
   */
  public List<Failure> failures() {
    return report.findings().stream().map(Failure::new).toList();
  }

  /** Returns the report that the command line prints. Its wording may change. */
  @Override
  public String toString() {
    return report.text();
  }
}
