package dev.testlab.internal.pipeline;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Diagnosis;
import dev.testlab.internal.reports.Explanation;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.reports.Stage;
import dev.testlab.internal.runner.ModelLoader;
import dev.testlab.internal.store.Folder;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The rules for failures that have no trace to confirm. */
final class Triage {
  private Triage() {}

  /** For whatever kept a model from being loaded or searched. */
  static Diagnosis ofThrown(Scenario scenario, Throwable thrown, String rerun) {
    Category category;
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof OutOfMemoryError
        || thrown instanceof ModelLoader.NotFound
        || thrown instanceof Folder.Unusable) {
      category = Category.ENVIRONMENT;
    } else if (thrown instanceof ModelError || thrown instanceof InputException) {
      category =
          switch (ModelError.kindOf(thrown)) {
            case MISTAKE -> Category.MODEL;
            case NONDETERMINISM -> Category.HARNESS;
            case CLASS_PATH, ENVIRONMENT -> Category.ENVIRONMENT;
          };
    } else {
      category = Category.HARNESS;
      message = "internal error of Testlab; please report it with the model: " + thrown;
    }
    // Where it happened, without the values and numbers that vary from run to run.
    String place =
        message
            .split(Throwables.CAUSED_BY, -1)[0]
            .replaceAll("\\[.*]|\\d", "")
            .replaceFirst("(?s)[:.] .*", "");
    return of(scenario, category, null, place, message, rerun);
  }

  static Diagnosis of(
      Scenario scenario,
      Category category,
      @Nullable String invariant,
      String subject,
      String message,
      String rerun) {
    return new Diagnosis(
        Signatures.ofCategory(scenario.model(), invariant, category, subject),
        true,
        category,
        scenario,
        invariant,
        message,
        OptionalLong.empty(),
        List.of(new Stage(Stage.Name.DISCOVERY, Stage.Outcome.DONE, message)),
        null,
        null,
        Explanation.NONE,
        rerun);
  }
}
