package dev.testlab.internal.spark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * Keeps the levels in RDDs. A level is one job: expand, shuffle by fingerprint, sift, and write a
 * checkpoint. So no lineage is longer than one level, and a lost executor costs no more.
 */
@SuppressWarnings("serial") // Tasks are lambdas, and only Spark deserializes them.
final class SparkLevels implements Levels {
  /**
   * Past either of these, the levels that are over give up their states and keep only their
   * fingerprints.
   */
  private static final int MAX_WHOLE_LEVELS = 8;

  private static final int MAX_WHOLE_STATES = 200_000;

  private record Part(JavaRDD<StateBatch> batches, long size) {}

  private final JavaSparkContext context;
  private final Jobs jobs;
  private final Broadcast<SearchSpec> spec;
  private final Broadcast<byte[]> graph;
  private final int partitions;

  // Together, the visited set. The last whole level is the frontier.
  private final Deque<Part> runs = new ArrayDeque<>();
  private final List<Part> whole = new ArrayList<>();

  SparkLevels(JavaSparkContext context, Jobs jobs, Broadcast<SearchSpec> spec, byte[] graph) {
    this.context = context;
    this.jobs = jobs;
    this.spec = spec;
    this.graph = context.broadcast(graph);
    this.partitions = context.defaultParallelism();
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public List<Report> begin(List<StateBatch> initial) {
    return jobs.cancellable(
        () -> sift(context.parallelize(initial, 1), context.sc().collectionAccumulator()));
  }

  @Override
  public List<Report> advance(Assignment assignment) {
    return jobs.cancellable(
        () -> {
          compact();
          CollectionAccumulator<Report> reports = context.sc().collectionAccumulator();
          return sift(
              expanded(whole.get(whole.size() - 1).batches(), spec, graph, assignment, reports),
              reports);
        });
  }

  private static JavaRDD<StateBatch> expanded(
      JavaRDD<StateBatch> frontier,
      Broadcast<SearchSpec> spec,
      Broadcast<byte[]> graph,
      Assignment assignment,
      CollectionAccumulator<Report> reports) {
    return frontier.mapPartitionsWithIndex(
        (partition, batches) -> {
          byte[] description = graph.value();
          return new ExpansionTask(
                  spec.value(),
                  cache ->
                      cache.expansion(graph.id(), description, assignment, partition, reports::add),
                  reports::add)
              .pipe(batches);
        },
        false);
  }

  private List<Report> sift(JavaRDD<StateBatch> successors, CollectionAccumulator<Report> reports) {
    int count = partitions;
    boolean isWide = spec.value().settings.wide();
    // A key below the count of partitions is an announcement's, which therefore comes first.
    JavaPairRDD<Integer, StateBatch> shuffled =
        successors
            .mapToPair(
                batch -> new Tuple2<>(batch.partition + (batch.hasStates() ? count : 0), batch))
            .repartitionAndSortWithinPartitions(new HashPartitioner(count));
    JavaRDD<StateBatch> level =
        shuffled
            .values()
            .zipPartitions(
                visited(),
                (batches, visited) ->
                    new Deduplicator(TaskContext.getPartitionId(), isWide, visited, reports::add)
                        .pipe(batches));
    write(level);
    deleteShuffle(shuffled);
    List<Report> all = List.copyOf(reports.value());
    whole.add(
        new Part(
            level,
            all.stream()
                .mapToLong(
                    report -> report instanceof Report.Sifted sifted ? sifted.newStates() : 0)
                .sum()));
    return all;
  }

  /**
   * Spark would wait for a collection of the driver's heap. Its cleanShuffleDependencies follows
   * every path through the levels before, checkpointed or not, and so takes exponential time.
   */
  private void deleteShuffle(JavaPairRDD<?, ?> shuffled) {
    if (context.sc().cleaner().isDefined()
        && shuffled.rdd().dependencies().head() instanceof ShuffleDependency<?, ?, ?> shuffle) {
      context.sc().cleaner().get().doCleanupShuffle(shuffle.shuffleId(), false);
    }
  }

  /**
   * Runs take in those that are not much larger, so there are few of them, and a state is rewritten
   * only a few times.
   */
  private void compact() {
    List<Part> over = whole.subList(0, whole.size() - 1);
    long size = over.stream().mapToLong(Part::size).sum();
    if (over.size() < MAX_WHOLE_LEVELS && size < MAX_WHOLE_STATES) {
      return;
    }
    List<Part> merged = new ArrayList<>(over);
    for (Part run : runs) {
      if (run.size() <= size) {
        merged.add(run);
        size += run.size();
      }
    }
    JavaRDD<StateBatch> run = together(merged).map(StateBatch::withoutStates);
    write(run);
    over.clear();
    runs.removeAll(merged);
    runs.push(new Part(run, size));
    merged.forEach(this::delete);
  }

  /**
   * Any action writes a checkpoint that is due, even one that asks for no partition. So the RDD is
   * computed only once.
   */
  private static void write(JavaRDD<StateBatch> batches) {
    batches.checkpoint();
    batches.collectPartitions(new int[0]);
    if (!batches.isCheckpointed()) {
      throw new IllegalStateException("Spark wrote no checkpoint");
    }
  }

  private List<Part> parts() {
    return Stream.concat(runs.stream(), whole.stream()).toList();
  }

  private JavaRDD<StateBatch> visited() {
    return together(parts());
  }

  private JavaRDD<StateBatch> together(List<Part> parts) {
    return parts.stream()
        .map(Part::batches)
        .reduce(
            (one, other) ->
                one.zipPartitions(
                    other,
                    (first, second) -> Stream.concat(stream(first), stream(second)).iterator()))
        .orElseGet(() -> context.parallelize(List.of(), partitions));
  }

  private static Stream<StateBatch> stream(Iterator<StateBatch> batches) {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(batches, Spliterator.ORDERED), false);
  }

  @Override
  public long parentOf(long fingerprint) {
    return jobs.run(
        () ->
            visited()
                .flatMap(
                    batch ->
                        IntStream.range(0, batch.size())
                            .filter(i -> batch.fingerprints[i] == fingerprint)
                            .mapToObj(i -> batch.parents[i])
                            .iterator())
                .collectPartitions(new int[] {StateBatch.partitionOf(fingerprint, partitions)})[0]
                .get(0));
  }

  private void delete(Part part) {
    SparkEngine.delete(part.batches().getCheckpointFile().get(), context);
  }

  @Override
  public void close() {
    parts().forEach(this::delete);
  }
}
