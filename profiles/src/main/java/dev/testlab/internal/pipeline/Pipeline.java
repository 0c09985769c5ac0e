package dev.testlab.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.config.Budgets;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.reports.Stage;
import dev.testlab.internal.reports.Text;
import dev.testlab.internal.runner.Deadline;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Takes the violations of one search through confirmation, shrinking and a second confirmation. */
final class Pipeline {
  private final String databaseUrl;
  private final Replays replays;
  private final LoadedModel model;
  private final Scenario scenario;
  private final Budgets budgets;
  private final Deadline deadline;
  private final FailureLog failureLog;
  private final Function<Violation, String> rerun;
  private Duration shrinkTime;
  private boolean hasUnsigned;

  /** {@code rerun} gives a command that finds a violation again. */
  Pipeline(
      LoadedModel model,
      String databaseUrl,
      Scenario scenario,
      Budgets budgets,
      Deadline deadline,
      FailureLog failureLog,
      Function<Violation, String> rerun) {
    this.databaseUrl = databaseUrl;
    this.replays = new Replays(Request.DEFAULT.onServer(databaseUrl));
    this.model = model;
    this.scenario = scenario;
    this.budgets = budgets;
    this.shrinkTime = budgets.shrinkTime();
    this.deadline = deadline;
    this.failureLog = failureLog;
    this.rerun = rerun;
  }

  /** Each of {@code violations} has a trace. */
  void examine(List<Violation> violations) {
    if (violations.isEmpty()) {
      return;
    }
    List<Candidate> candidates =
        violations.stream()
            .map(violation -> new Candidate(violation, discovery(violation)))
            .toList();
    long start = System.nanoTime();
    List<Confirmation> confirmations =
        FreshJvm.confirm(
            model,
            candidates.stream().map(candidate -> candidate.full).toList(),
            databaseUrl,
            deadline);
    Duration confirming = Duration.ofNanos(System.nanoTime() - start);
    // Time is left for the second confirmation, which can only be quicker.
    Deadline shrinking =
        Deadline.in(
            Deadline.shorter(shrinkTime, deadline.left().minus(confirming.multipliedBy(2))));
    for (int i = 0; i < candidates.size(); i++) {
      candidates.get(i).hear(Stage.Name.CONFIRMATION, confirmations.get(i));
      if (candidates.get(i).category == Category.PRODUCT) {
        shrink(candidates.get(i), shrinking);
      }
    }
    shrinkTime = shrinking.left();
    List<Candidate> signed = candidates.stream().filter(Candidate::hasSignature).toList();
    confirmAgain(signed);
    signed.forEach(this::file);
    fileUnsigned(candidates.stream().filter(candidate -> !candidate.hasSignature()).toList());
  }

  /** Tells whether a violation was filed with no signature. */
  boolean hasUnsigned() {
    return hasUnsigned;
  }

  /** Beside a failure of the same invariant that blocks the run anyway, they are only counted. */
  private void fileUnsigned(List<Candidate> candidates) {
    int counted = 0;
    for (Candidate candidate : candidates) {
      if (failureLog.blocksOn(scenario.model(), candidate.violation.invariant())) {
        counted++;
      } else {
        hasUnsigned = true;
        file(candidate);
      }
    }
    if (counted > 0) {
      failureLog.note(
          scenario.show()
              + ": "
              + Text.count(counted, "more violation")
              + " could not be shrunk within the budgets, and may show other bugs");
    }
  }

  private String discovery(Violation violation) {
    return "found by "
        + scenario.strategy()
        + (violation.seed().isPresent() ? ", seed " + violation.seed().getAsLong() : "")
        + ", in "
        + Text.count(violation.steps(), "step");
  }

  private void shrink(Candidate candidate, Deadline shrinking) {
    if (shrinking.hasPassed()) {
      candidate.ranOutOfTime();
      return;
    }
    try {
      candidate.shrunk(
          replays.shrink(
              candidate.full, model.program(), shrinking.left(), budgets.shrinkAttempts()));
    } catch (Cancelled e) {
      candidate.ranOutOfTime();
    } catch (ModelError | OutOfMemoryError e) {
      // The violation is confirmed, and stays so: what went wrong is a failure of its own.
      failureLog.add(Triage.ofThrown(scenario, e, rerun.apply(candidate.violation)));
      candidate.unshrunk(String.valueOf(e.getMessage()));
    }
  }

  /** Has one JVM replay the minimal trace of each failure that is new. */
  private void confirmAgain(List<Candidate> candidates) {
    Map<String, Candidate> fresh = new LinkedHashMap<>();
    for (Candidate candidate : candidates) {
      String key = candidate.key(scenario.model(), failureLog);
      if (candidate.minimal != null && !failureLog.has(key)) {
        fresh.putIfAbsent(key, candidate);
      }
    }
    List<Trace> traces =
        fresh.values().stream()
            .map(candidate -> requireNonNull(candidate.minimal).trace())
            .toList();
    if (!traces.isEmpty()) {
      Iterator<Confirmation> confirmations =
          FreshJvm.confirm(model, traces, databaseUrl, deadline).iterator();
      fresh.values().forEach(candidate -> candidate.hearAgain(confirmations.next()));
    }
  }

  private void file(Candidate candidate) {
    String key = candidate.key(scenario.model(), failureLog);
    if (candidate.category == Category.PRODUCT
        && candidate.minimal != null
        && !failureLog.has(key)
        && !deadline.hasPassed()) {
      candidate.explanation =
          replays.explain(
              candidate.minimal.trace(),
              model.program(),
              Deadline.shorter(Replays.explainTime(candidate.minimal.trace()), deadline.left()));
    }
    failureLog.add(candidate.diagnosis(key, scenario, rerun.apply(candidate.violation)), model);
  }
}
