package dev.testlab.internal.spark;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.seeded.LocalRuns;
import dev.testlab.internal.seeded.RunSource;
import dev.testlab.internal.space.LateRecheck;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Tally;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Gives each task a range of seeds. The ranges grow until a job takes a few seconds. */
@SuppressWarnings("serial") // Tasks are lambdas, and only Spark deserializes them.
final class SparkRuns implements RunSource {
  private static final int FIRST_RANGE = 64;
  private static final int MAX_RUNS_PER_JOB = 200_000;
  private static final Duration SHORT_JOB = Duration.ofSeconds(1);

  private record Range(long firstSeed, int count) implements Serializable {}

  /** Has fewer summaries than seeds if the search ends in its range. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Batch(List<Summary> summaries, byte[] tally) implements Serializable {}

  private final JavaSparkContext context;
  private final Jobs jobs;
  private final Broadcast<SearchSpec> spec;
  private final Order order;
  private final Tally tally;
  private final Control control;
  private int rangeSize = FIRST_RANGE;

  SparkRuns(
      JavaSparkContext context,
      Broadcast<SearchSpec> spec,
      Order order,
      Tally tally,
      Control control) {
    this.context = context;
    this.jobs = new Jobs(context, control);
    this.spec = spec;
    this.order = order;
    this.tally = tally;
    this.control = control;
  }

  @Override
  public List<Summary> next(long firstSeed, long most) {
    List<Range> ranges = new ArrayList<>();
    for (long given = 0;
        given < most && ranges.size() < context.defaultParallelism();
        given += rangeSize) {
      ranges.add(new Range(firstSeed + given, (int) Math.min(rangeSize, most - given)));
    }
    long start = System.nanoTime();
    List<Summary> summaries = new ArrayList<>();
    for (Batch batch : run(ranges)) {
      summaries.addAll(batch.summaries());
      tally.absorb(new Unpacker(batch.tally()));
      Summary last = summaries.get(summaries.size() - 1);
      control
          .statistics()
          .countExecutions(
              firstSeed - order.sampling().firstSeed() + summaries.size(), last.steps());
      if (last.isLast(spec.value().settings)) {
        break;
      }
    }
    if (System.nanoTime() - start < SHORT_JOB.toNanos()
        && 2 * summaries.size() <= MAX_RUNS_PER_JOB) {
      rangeSize = Math.min(MAX_RUNS_PER_JOB, 2 * rangeSize);
    }
    return summaries;
  }

  private List<Batch> run(List<Range> ranges) {
    Broadcast<SearchSpec> shared = spec;
    Order given = order;
    try {
      return jobs.cancellable(
          () ->
              context
                  .parallelize(ranges, ranges.size())
                  .map(range -> run(shared.value(), given, range))
                  .collect());
    } catch (Cancelled e) {
      return List.of();
    }
  }

  private static Batch run(SearchSpec spec, Order order, Range range) {
    Packer tally = new Packer();
    try {
      ExecutorCache cache = spec.cache();
      List<Summary> summaries =
          spec.guard(
              cache,
              () -> run(cache.semantics.emptied(), spec.settings.onOneThread(), order, range));
      cache.semantics.tally.save(tally);
      return new Batch(summaries, tally.take());
    } catch (ModelError e) {
      new Tally().save(tally);
      return new Batch(List.of(new Summary(0, false, new BitSet(), Map.of(), e)), tally.take());
    }
  }

  private static List<Summary> run(
      Semantics semantics, Settings settings, Order order, Range range) {
    List<Summary> summaries = new ArrayList<>();
    try (RunSource runs = new LocalRuns(order, semantics, settings, new Control(Long.MAX_VALUE))) {
      do {
        summaries.addAll(
            runs.next(range.firstSeed() + summaries.size(), range.count() - summaries.size()));
      } while (summaries.size() < range.count()
          && !summaries.get(summaries.size() - 1).isLast(settings));
    }
    // The driver's own recheck sees none of these steps.
    LateRecheck.run(semantics.fork(() -> false));
    return summaries;
  }
}
