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
  private final Mission mission;
  private final Function<Outpost, Stage> opener;
  private final Consumer<Report> reports;
  private @Nullable Outpost outpost;
  private @Nullable Stage stage;
  private boolean hasFailed;

  ExpansionTask(Mission mission, Function<Outpost, Stage> opener, Consumer<Report> reports) {
    this.mission = mission;
    this.opener = opener;
    this.reports = reports;
  }

  @Override
  public List<Parcel> take(Parcel parcel) {
    return attempt(open -> open.take(parcel));
  }

  @Override
  public List<Parcel> finish() {
    return attempt(Stage::finish);
  }

  private List<Parcel> attempt(Function<Stage, List<Parcel>> work) {
    if (hasFailed) {
      return List.of();
    }
    try {
      Outpost here = outpost != null ? outpost : mission.outpost();
      outpost = here;
      return mission.guard(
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
