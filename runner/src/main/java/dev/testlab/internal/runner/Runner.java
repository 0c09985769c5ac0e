package dev.testlab.internal.runner;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.explore.Exploration;
import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.reports.ExplorationReport;
import dev.testlab.internal.reports.Finding;
import dev.testlab.internal.search.Threads;
import dev.testlab.internal.semantics.Cancelled;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import dev.testlab.internal.trace.Why;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one search under a supervisor. */
public final class Runner {
  /**
   * What shrinking and explaining may each take, at the least, once the search has used the time
   * up.
   */
  private static final Duration MIN_SHRINK_TIME = Duration.ofSeconds(1);

  private final Request request;

  public Runner(Request request) {
    request.validate();
    if (request.swarm && !request.isSeeded()) {
      throw new InputException("--swarm varies seeded runs; add --strategy random or pct");
    }
    this.request = request;
  }

  /** Searches, shrinks what a seeded search found, and writes the traces. */
  public ExplorationReport explore(LoadedModel model) {
    Exploration exploration = search(model);
    List<Finding> findings = new ArrayList<>();
    List<String> notes = new ArrayList<>(exploration.notes());
    for (Violation found : exploration.violations()) {
      Violation violation =
          found.seed().isPresent() ? shrunk(found, model, exploration.elapsed(), notes) : found;
      Trace trace = violation.trace();
      Why why =
          trace == null
              ? null
              : new Replays(request)
                  .explain(
                      trace, model.program(), timeLeft(exploration.elapsed(), Replays.EXPLAIN_TIME))
                  .why();
      // On a thread of its own, because an interrupt of this one would close the file being
      // written.
      findings.add(Threads.call(() -> file(violation, found.steps(), why, model, notes)));
    }
    findings.sort(
        Comparator.comparingInt(
            finding -> finding.violation().trace() == null ? Integer.MAX_VALUE : finding.steps()));
    return new ExplorationReport(model.name(), exploration, findings, notes);
  }

  /** Only searches. */
  public Exploration search(LoadedModel model) {
    return new Attempts(model, request).run();
  }

  private Duration timeLeft(Duration spent, Duration most) {
    return Collections.min(
        List.of(most, Collections.max(List.of(MIN_SHRINK_TIME, request.maxTime.minus(spent)))));
  }

  private Violation shrunk(Violation found, LoadedModel model, Duration spent, List<String> notes) {
    try {
      Replays.Minimal minimal =
          new Replays(request)
              .shrink(
                  requireNonNull(found.trace()),
                  model.program(),
                  timeLeft(spent, Replays.SHRINK_TIME),
                  Replays.SHRINK_ATTEMPTS);
      if (!minimal.isMinimal()) {
        notes.add(
            "shrinking ran out of its budget, so the trace of "
                + found.invariant()
                + " may have steps to spare");
      }
      return new Violation(found.invariant(), minimal.message(), minimal.trace(), found.seed());
    } catch (ModelError | Cancelled | OutOfMemoryError e) {
      notes.add("the trace of " + found.invariant() + " could not be shrunk: " + e.getMessage());
      return found;
    }
  }

  private Finding file(
      Violation violation,
      int stepsFound,
      @Nullable Why why,
      LoadedModel model,
      List<String> notes) {
    Path file = null;
    try {
      file = violation.trace() == null ? null : TraceFiles.write(violation.trace(), request.out);
    } catch (IOException e) {
      notes.add(
          "the trace could not be written to "
              + request.out
              + ": "
              + FileErrors.reason(e)
              + "; choose another folder with --out");
    }
    return new Finding(
        violation,
        stepsFound,
        why,
        file,
        file == null ? Commands.explore(model, request) : Commands.replay(model, file));
  }
}
