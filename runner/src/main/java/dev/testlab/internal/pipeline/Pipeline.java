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
import dev.testlab.internal.semantics.Cancelled;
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
  private final Replays replays = new Replays(new Request());
  private final LoadedModel model;
  private final Scenario scenario;
  private final Budgets budgets;
  private final Deadline deadline;
  private final Casebook casebook;
  private final Function<Violation, String> rerun;
  private Duration shrinkTime;
  private boolean hasUnsigned;

  /** {@code rerun} gives a command that finds a violation again. */
  Pipeline(
      LoadedModel model,
      Scenario scenario,
      Budgets budgets,
      Deadline deadline,
      Casebook casebook,
      Function<Violation, String> rerun) {
    this.model = model;
    this.scenario = scenario;
    this.budgets = budgets;
    this.shrinkTime = budgets.shrinkTime();
    this.deadline = deadline;
    this.casebook = casebook;
    this.rerun = rerun;
  }

  /** Each of {@code violations} has a trace. */
  void examine(List<Violation> violations) {
    if (violations.isEmpty()) {
      return;
    }
    List<Suspect> suspects =
        violations.stream().map(violation -> new Suspect(violation, discovery(violation))).toList();
    long start = System.nanoTime();
    List<Testimony> testimonies =
        FreshJvm.confirm(model, suspects.stream().map(suspect -> suspect.full).toList(), deadline);
    Duration confirming = Duration.ofNanos(System.nanoTime() - start);
    // Time is left for the second confirmation, which can only be quicker.
    Deadline shrinking =
        Deadline.in(
            Deadline.shorter(shrinkTime, deadline.left().minus(confirming.multipliedBy(2))));
    for (int i = 0; i < suspects.size(); i++) {
      suspects.get(i).hear(Stage.Name.CONFIRMATION, testimonies.get(i));
      if (suspects.get(i).category == Category.PRODUCT) {
        shrink(suspects.get(i), shrinking);
      }
    }
    shrinkTime = shrinking.left();
    List<Suspect> signed = suspects.stream().filter(Suspect::hasSignature).toList();
    confirmAgain(signed);
    signed.forEach(this::file);
    fileUnsigned(suspects.stream().filter(suspect -> !suspect.hasSignature()).toList());
  }

  /** Tells whether a violation was filed with no signature. */
  boolean hasUnsigned() {
    return hasUnsigned;
  }

  /** Beside a failure of the same invariant that blocks the run anyway, they are only counted. */
  private void fileUnsigned(List<Suspect> suspects) {
    int counted = 0;
    for (Suspect suspect : suspects) {
      if (casebook.blocksOn(scenario.model(), suspect.violation.invariant())) {
        counted++;
      } else {
        hasUnsigned = true;
        file(suspect);
      }
    }
    if (counted > 0) {
      casebook.note(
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

  private void shrink(Suspect suspect, Deadline shrinking) {
    if (shrinking.hasPassed()) {
      suspect.ranOutOfTime();
      return;
    }
    try {
      suspect.shrunk(
          replays.shrink(
              suspect.full, model.program(), shrinking.left(), budgets.shrinkAttempts()));
    } catch (Cancelled e) {
      suspect.ranOutOfTime();
    } catch (ModelError | OutOfMemoryError e) {
      // The violation is confirmed, and stays so: what went wrong is a failure of its own.
      casebook.add(Triage.ofThrown(scenario, e, rerun.apply(suspect.violation)));
      suspect.unshrunk(String.valueOf(e.getMessage()));
    }
  }

  /** Has one JVM replay the minimal trace of each failure that is new. */
  private void confirmAgain(List<Suspect> suspects) {
    Map<String, Suspect> fresh = new LinkedHashMap<>();
    for (Suspect suspect : suspects) {
      String key = suspect.key(scenario.model(), casebook::isKnown);
      if (suspect.minimal != null && !casebook.has(key)) {
        fresh.putIfAbsent(key, suspect);
      }
    }
    List<Trace> traces =
        fresh.values().stream().map(suspect -> requireNonNull(suspect.minimal).trace()).toList();
    if (!traces.isEmpty()) {
      Iterator<Testimony> testimonies = FreshJvm.confirm(model, traces, deadline).iterator();
      fresh.values().forEach(suspect -> suspect.hearAgain(testimonies.next()));
    }
  }

  private void file(Suspect suspect) {
    String key = suspect.key(scenario.model(), casebook::isKnown);
    if (suspect.category == Category.PRODUCT
        && suspect.minimal != null
        && !casebook.has(key)
        && !deadline.hasPassed()) {
      suspect.explanation =
          replays.explain(
              suspect.minimal.trace(),
              model.program(),
              Deadline.shorter(Replays.EXPLAIN_TIME, deadline.left()));
    }
    casebook.add(suspect.evidence(key, scenario, rerun.apply(suspect.violation)), model);
  }
}
