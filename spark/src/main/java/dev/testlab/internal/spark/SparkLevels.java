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

  private record Part(JavaRDD<Parcel> parcels, long size) {}

  private final JavaSparkContext context;
  private final Jobs jobs;
  private final Broadcast<Mission> mission;
  private final Broadcast<byte[]> graph;
  private final int partitions;

  // Together, the visited set. The last whole level is the frontier.
  private final Deque<Part> runs = new ArrayDeque<>();
  private final List<Part> whole = new ArrayList<>();

  SparkLevels(JavaSparkContext context, Jobs jobs, Broadcast<Mission> mission, byte[] graph) {
    this.context = context;
    this.jobs = jobs;
    this.mission = mission;
    this.graph = context.broadcast(graph);
    this.partitions = context.defaultParallelism();
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public List<Report> begin(List<Parcel> initial) {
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
              expanded(whole.get(whole.size() - 1).parcels(), mission, graph, assignment, reports),
              reports);
        });
  }

  private static JavaRDD<Parcel> expanded(
      JavaRDD<Parcel> frontier,
      Broadcast<Mission> mission,
      Broadcast<byte[]> graph,
      Assignment assignment,
      CollectionAccumulator<Report> reports) {
    return frontier.mapPartitionsWithIndex(
        (partition, parcels) -> {
          byte[] description = graph.value();
          return new ExpansionTask(
                  mission.value(),
                  outpost ->
                      outpost.expansion(
                          graph.id(), description, assignment, partition, reports::add),
                  reports::add)
              .pipe(parcels);
        },
        false);
  }

  private List<Report> sift(JavaRDD<Parcel> successors, CollectionAccumulator<Report> reports) {
    int count = partitions;
    boolean isWide = mission.value().settings.wide();
    // A key below the count of partitions is an announcement's, which therefore comes first.
    JavaPairRDD<Integer, Parcel> shuffled =
        successors
            .mapToPair(
                parcel -> new Tuple2<>(parcel.partition + (parcel.hasStates() ? count : 0), parcel))
            .repartitionAndSortWithinPartitions(new HashPartitioner(count));
    JavaRDD<Parcel> level =
        shuffled
            .values()
            .zipPartitions(
                visited(),
                (parcels, visited) ->
                    new Sifter(TaskContext.getPartitionId(), isWide, visited, reports::add)
                        .pipe(parcels));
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
    JavaRDD<Parcel> run = together(merged).map(Parcel::withoutStates);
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
  private static void write(JavaRDD<Parcel> parcels) {
    parcels.checkpoint();
    parcels.collectPartitions(new int[0]);
    if (!parcels.isCheckpointed()) {
      throw new IllegalStateException("Spark wrote no checkpoint");
    }
  }

  private List<Part> parts() {
    return Stream.concat(runs.stream(), whole.stream()).toList();
  }

  private JavaRDD<Parcel> visited() {
    return together(parts());
  }

  private JavaRDD<Parcel> together(List<Part> parts) {
    return parts.stream()
        .map(Part::parcels)
        .reduce(
            (one, other) ->
                one.zipPartitions(
                    other,
                    (first, second) -> Stream.concat(stream(first), stream(second)).iterator()))
        .orElseGet(() -> context.parallelize(List.of(), partitions));
  }

  private static Stream<Parcel> stream(Iterator<Parcel> parcels) {
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(parcels, Spliterator.ORDERED), false);
  }

  @Override
  public long parentOf(long fingerprint) {
    return jobs.run(
        () ->
            visited()
                .flatMap(
                    parcel ->
                        IntStream.range(0, parcel.size())
                            .filter(i -> parcel.fingerprints[i] == fingerprint)
                            .mapToObj(i -> parcel.parents[i])
                            .iterator())
                .collectPartitions(new int[] {Parcel.partitionOf(fingerprint, partitions)})[0]
                .get(0));
  }

  private void delete(Part part) {
    SparkEngine.delete(part.parcels().getCheckpointFile().get(), context);
  }

  @Override
  public void close() {
    parts().forEach(this::delete);
  }
}
