package dev.testlab.internal.spark;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Expands a partition on an executor. What the model's code throws goes to the driver as a report,
 * since Spark would only try again.
 */
final class ExpansionTask implements Stage {
  private final SearchSpec spec;
  private final Function<ExecutorCache, Stage> opener;
  private final Consumer<Report> reports;
  private @Nullable ExecutorCache cache;
  private @Nullable Stage stage;
  private boolean hasFailed;

  ExpansionTask(SearchSpec spec, Function<ExecutorCache, Stage> opener, Consumer<Report> reports) {
    this.spec = spec;
    this.opener = opener;
    this.reports = reports;
  }

  @Override
  public List<StateBatch> take(StateBatch batch) {
    return attempt(open -> open.take(batch));
  }

  @Override
  public List<StateBatch> finish() {
    return attempt(Stage::finish);
  }

  private List<StateBatch> attempt(Function<Stage, List<StateBatch>> work) {
    if (hasFailed) {
      return List.of();
    }
    try {
      ExecutorCache here = cache != null ? cache : spec.cache();
      cache = here;
      return spec.guard(
          here,
          () -> {
            stage = stage != null ? stage : opener.apply(here);
            return work.apply(stage);
          });
    } catch (RuntimeException e) {
      hasFailed = true;
      reports.accept(new Report.Failed(e));
      return List.of();
    }
  }
}
