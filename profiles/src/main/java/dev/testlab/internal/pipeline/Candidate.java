package dev.testlab.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Diagnosis;
import dev.testlab.internal.reports.Explanation;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.reports.Stage;
import dev.testlab.internal.reports.Text;
import dev.testlab.internal.reports.Wording;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One violation on its way through the pipeline. */
final class Candidate {
  final Violation violation;
  final Trace full;
  final List<Stage> stages = new ArrayList<>();
  Replays.@Nullable Minimal minimal;

  /** It stays a product bug until a stage says otherwise. */
  Category category = Category.PRODUCT;

  Explanation explanation = Explanation.NONE;

  private String message;
  private boolean isOutOfTime;

  Candidate(Violation violation, String discovery) {
    this.violation = violation;
    this.full = requireNonNull(violation.trace());
    this.message = Wording.of(violation.reason());
    stages.add(new Stage(Stage.Name.DISCOVERY, Stage.Outcome.DONE, discovery));
  }

  void hear(Stage.Name stage, Confirmation confirmation) {
    category = confirmation.category();
    message = category == Category.PRODUCT ? message : confirmation.detail();
    stages.add(
        new Stage(
            stage,
            category == Category.PRODUCT ? Stage.Outcome.DONE : Stage.Outcome.FAILED,
            confirmation.detail()));
  }

  void shrunk(Replays.Minimal result) {
    minimal = result;
    isOutOfTime = result.end() == Shrinker.End.TIME;
    message = Wording.of(result.reason());
    StringJoiner detail = new StringJoiner(", ").add(Text.count(full.steps().size(), "step"));
    result.lengths().forEach((phase, steps) -> detail.add(steps + " after " + phase));
    stages.add(
        new Stage(
            Stage.Name.SHRINKING,
            result.end() == Shrinker.End.MINIMAL ? Stage.Outcome.DONE : Stage.Outcome.UNFINISHED,
            detail + "; " + Text.count(result.attempts(), "attempt")));
  }

  void unshrunk(String reason) {
    stages.add(new Stage(Stage.Name.SHRINKING, Stage.Outcome.FAILED, reason));
  }

  /**
   * Where the environment keeps the minimal trace from being heard, the full one has still been
   * confirmed.
   */
  void hearAgain(Confirmation confirmation) {
    if (confirmation.category() == Category.ENVIRONMENT) {
      stages.add(
          new Stage(
              Stage.Name.FINAL_CONFIRMATION, Stage.Outcome.UNFINISHED, confirmation.detail()));
    } else {
      hear(Stage.Name.FINAL_CONFIRMATION, confirmation);
    }
  }

  void ranOutOfTime() {
    isOutOfTime = true;
    stages.add(new Stage(Stage.Name.SHRINKING, Stage.Outcome.UNFINISHED, "the time ran out"));
  }

  /**
   * How far a trace has shrunk when the time runs out depends on the machine, and no signature may.
   */
  boolean hasSignature() {
    return !isOutOfTime;
  }

  /** Returns the signature, or what groups the violations of one invariant that have none. */
  String key(String model, FailureLog log) {
    if (!hasSignature()) {
      return Signatures.ofCategory(model, violation.invariant(), category, "unsigned");
    }
    return category == Category.PRODUCT && minimal != null
        ? log.asListed(Signatures.of(model, minimal), Signatures.byWords(model, minimal))
        : Signatures.ofCategory(model, violation.invariant(), category, "");
  }

  Diagnosis diagnosis(String key, Scenario scenario, String rerun) {
    return new Diagnosis(
        key,
        hasSignature(),
        category,
        scenario,
        violation.invariant(),
        message,
        violation.seed(),
        List.copyOf(stages),
        full,
        minimal == null ? null : minimal.trace(),
        explanation,
        rerun);
  }
}
