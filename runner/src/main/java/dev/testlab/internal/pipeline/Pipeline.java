package dev.testlab.internal.pipeline;

import dev.testlab.internal.config.Budgets;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.reports.Stage;
import dev.testlab.internal.reports.Text;
import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.semantics.Cancelled;
import dev.testlab.internal.trace.Violation;
import java.time.Duration;
import java.util.List;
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
            Deadline.shorter(
                budgets.shrinkTime(), deadline.left().minus(confirming.multipliedBy(2))));
    for (int i = 0; i < suspects.size(); i++) {
      suspects.get(i).hear(Stage.Name.CONFIRMATION, testimonies.get(i));
    }

    int unshrunk = 0;
    for (Suspect suspect : suspects) {
      boolean isConfirmed = suspect.category == Category.PRODUCT;
      // Until a failure of the invariant blocks the run, any other may be the one that should.
      boolean isFirst =
          isConfirmed && !casebook.blocksOn(scenario.model(), suspect.violation.invariant());
      if (isConfirmed && (isFirst || !shrinking.hasPassed())) {
        shrink(suspect, shrinking);
      }
      // The signature of a half-shrunk trace is its own, and one bug would be reported many times.
      if (suspect.category == Category.PRODUCT && !isFirst && !suspect.isMinimal()) {
        unshrunk++;
      } else {
        file(suspect);
      }
    }
    if (unshrunk > 0) {
      casebook.note(
          scenario.show()
              + ": "
              + Text.count(unshrunk, "more violation")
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
    try {
      suspect.shrunk(
          replays.shrink(
              suspect.full,
              model.program(),
              shrinking.left(),
              shrinking.hasPassed() ? 0 : budgets.shrinkAttempts()));
    } catch (Cancelled e) {
      suspect.unshrunk(String.valueOf(e.getMessage()));
    } catch (ModelError | OutOfMemoryError e) {
      // The violation is confirmed, and stays so: what went wrong is a failure of its own.
      casebook.add(Triage.ofThrown(scenario, e, rerun.apply(suspect.violation)));
      suspect.unshrunk(String.valueOf(e.getMessage()));
    }
  }

  private void file(Suspect suspect) {
    if (suspect.category == Category.PRODUCT
        && suspect.minimal != null
        && !casebook.has(suspect.signature(scenario.model()))) {
      suspect.hearAgain(FreshJvm.confirm(model, List.of(suspect.minimal.trace()), deadline).get(0));
      if (suspect.category == Category.PRODUCT && !deadline.hasPassed()) {
        suspect.explanation =
            replays.explain(
                suspect.minimal.trace(),
                model.program(),
                Deadline.shorter(Replays.EXPLAIN_TIME, deadline.left()));
      }
    }
    casebook.add(suspect.evidence(scenario, rerun.apply(suspect.violation)), model);
  }
}
