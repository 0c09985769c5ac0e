package dev.testlab.internal.spark;

import dev.testlab.internal.runner.LoadedModel;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.runner.Setting;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Engine;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.seeded.RunSource;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/** Runs the searches of one exploration on Spark. */
final class SparkEngine implements Engine, RunSource.Remote {
  /** Spark's own setting, for a folder that every executor can reach. */
  private static final String CHECKPOINT_FOLDER = "spark.checkpoint.dir";

  private static final String PARALLELISM = "spark.default.parallelism";
  private static final Duration MAX_WAIT = Duration.ofSeconds(30);
  private static final Duration QUIET_TIME = Duration.ofSeconds(2);

  private final JavaSparkContext context;
  private final Request request;
  private final ModelCode code;
  private final String checkpoints;
  private @Nullable Broadcast<SearchSpec> spec;
  private boolean hasAwaitedExecutors;

  SparkEngine(JavaSparkContext context, LoadedModel model, Request request) {
    this.context = context;
    this.request = request;
    this.code = new ModelCode(model, context);
    this.checkpoints =
        context
                .getConf()
                .get(CHECKPOINT_FOLDER, "file:" + request.get(Setting.OUT).toAbsolutePath())
            + "/.testlab-spark-"
            + UUID.randomUUID();
  }

  @Override
  public Search walk(Graph graph, Settings settings, Control control) {
    StateSpace space = graph.newSpace();
    Semantics semantics = space.semantics();
    Broadcast<SearchSpec> shared = spec(semantics, settings);
    byte[] description = ExecutorCache.describe(graph, semantics);
    Jobs jobs = new Jobs(context, control);
    Levels levels =
        noting(
            control,
            () ->
                jobs.run(
                    () -> {
                      awaitExecutors(control);
                      makeCheckpointFolder();
                      return new SparkLevels(context, jobs, shared, description);
                    }));
    return new PartitionedSearch(graph, space, levels, settings, control) {
      @Override
      public Coverage advance(long budget) {
        Coverage coverage = noting(control, () -> super.advance(budget));
        if (coverage.stop().isFinished() && coverage.counterexamples().isEmpty()) {
          recheck(jobs, shared, levels.partitions());
        }
        return coverage;
      }
    };
  }

  /** Adds the likeliest cause to the notes if the cluster fails during {@code work}. */
  private <T> T noting(Control control, Supplier<T> work) {
    try {
      return work.get();
    } finally {
      if (control.reason() == Stop.CLUSTER
          && !context.isLocal()
          && !context.getConf().contains(CHECKPOINT_FOLDER)) {
        control.notes.add(Note.SPARK_NEEDS_FOLDER.of(CHECKPOINT_FOLDER));
      }
    }
  }

  /**
   * The count of partitions follows the cores, and lasts for the whole search. So unless the user
   * has set it, this waits until executors have come and no more are coming.
   */
  private void awaitExecutors(Control control) {
    if (context.isLocal() || context.getConf().contains(PARALLELISM) || hasAwaitedExecutors) {
      return;
    }
    hasAwaitedExecutors = true;
    long start = System.nanoTime();
    long changed = start;
    // The driver is on the list too.
    for (int known = 1;
        !control.isStopped()
            && System.nanoTime() - start < MAX_WAIT.toNanos()
            && (known == 1 || System.nanoTime() - changed < QUIET_TIME.toNanos());
        LockSupport.parkNanos(QUIET_TIME.toNanos() / 40)) {
      int count = context.sc().statusTracker().getExecutorInfos().length;
      changed = count > known ? System.nanoTime() : changed;
      known = Math.max(known, count);
    }
  }

  /** States hold redacted values in clear, so the folder is its owner's alone. */
  private void makeCheckpointFolder() {
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(checkpoints);
    try {
      FileSystem files = path.getFileSystem(context.hadoopConfiguration());
      files.mkdirs(path);
      files.setPermission(path, new FsPermission("700"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    context.setCheckpointDir(checkpoints);
  }

  /**
   * The driver's own late recheck sees only the steps that the driver has run, which may be none.
   */
  private void recheck(Jobs jobs, Broadcast<SearchSpec> shared, int tasks) {
    List<RuntimeException> failures =
        jobs.cancellable(
            () ->
                context
                    .parallelize(Collections.nCopies(tasks, 0), tasks)
                    .flatMap(unused -> shared.value().recheck().stream().iterator())
                    .collect());
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  @Override
  public RunSource runs(
      RunSource.Order order, Semantics semantics, Settings settings, Control control) {
    return new SparkRuns(context, spec(semantics, settings), order, semantics.tally, control);
  }

  private Broadcast<SearchSpec> spec(Semantics semantics, Settings settings) {
    if (spec == null) {
      spec = context.broadcast(new SearchSpec(code, request, semantics, settings));
    }
    return spec;
  }

  static void delete(String folder, JavaSparkContext context) {
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(folder);
    try {
      path.getFileSystem(context.hadoopConfiguration()).delete(path, true);
    } catch (IOException | IllegalStateException e) {
      // The result matters more than the space.
    }
  }

  @Override
  public void close() {
    delete(checkpoints, context);
    SearchSpec.remember(null);
  }
}
