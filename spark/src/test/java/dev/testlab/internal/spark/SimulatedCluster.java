package dev.testlab.internal.spark;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Engine;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The Spark engine without Spark, fast enough for thousands of programs. Each process has a step
 * table of its own, tasks go to any of them, some run twice, and now and then a process is lost.
 */
public final class SimulatedCluster implements Engine {
  private final Supplier<Semantics> tables;
  private final Random random;
  private final int partitions;
  private final ExecutorCache[] processes = new ExecutorCache[3];
  private long rounds;

  public SimulatedCluster(Supplier<Semantics> tables, long seed) {
    this.tables = tables;
    this.random = new Random(seed);
    this.partitions = 1 + (int) (seed % 5);
  }

  @Override
  public Search walk(Graph graph, Settings settings, Control control) {
    StateSpace space = graph.newSpace();
    Levels levels = new Lists(rounds++, ExecutorCache.describe(graph, space.semantics()), settings);
    return new PartitionedSearch(graph, space, levels, settings, control);
  }

  private final class Lists implements Levels {
    private final long round;
    private final byte[] graph;
    private final Settings settings;
    private final List<StateBatch> visited = new ArrayList<>();
    private List<StateBatch> frontier = List.of();

    Lists(long round, byte[] graph, Settings settings) {
      this.round = round;
      this.graph = graph;
      this.settings = settings;
    }

    @Override
    public int partitions() {
      return partitions;
    }

    @Override
    public List<Report> begin(List<StateBatch> initial) {
      return sift(new ArrayList<>(initial), new ArrayList<>());
    }

    @Override
    public List<Report> advance(Assignment assignment) {
      List<Report> reports = new ArrayList<>();
      List<StateBatch> successors = new ArrayList<>();
      for (int partition = 0; partition < partitions; partition++) {
        if (random.nextInt(8) == 0) {
          expand(
              partition,
              assignment,
              random.nextBoolean() ? reports : new ArrayList<>(),
              new ArrayList<>());
        }
        expand(partition, assignment, reports, successors);
      }
      return sift(successors, reports);
    }

    private void expand(
        int partition, Assignment assignment, List<Report> reports, List<StateBatch> out) {
      int process = random.nextInt(processes.length);
      if (processes[process] == null || random.nextInt(16) == 0) {
        processes[process] = new ExecutorCache(tables.get(), settings);
      }
      processes[process]
          .expansion(round, graph, assignment, partition, reports::add)
          .pipe(of(partition, frontier))
          .forEachRemaining(out::add);
    }

    private List<Report> sift(List<StateBatch> successors, List<Report> reports) {
      Collections.shuffle(successors, random);
      successors.sort(Comparator.comparing(StateBatch::hasStates));
      frontier = new ArrayList<>();
      for (int partition = 0; partition < partitions; partition++) {
        new Deduplicator(partition, settings.wide(), of(partition, visited), reports::add)
            .pipe(of(partition, successors))
            .forEachRemaining(frontier::add);
      }
      frontier.forEach(batch -> visited.add(batch.withoutStates()));
      return reports;
    }

    private static Iterator<StateBatch> of(int partition, List<StateBatch> batches) {
      return batches.stream().filter(batch -> batch.partition == partition).iterator();
    }

    @Override
    public long parentOf(long fingerprint) {
      return visited.stream()
          .flatMapToLong(
              batch ->
                  IntStream.range(0, batch.size())
                      .filter(i -> batch.fingerprints[i] == fingerprint)
                      .mapToLong(i -> batch.parents[i]))
          .findFirst()
          .orElseThrow();
    }

    @Override
    public void close() {}
  }
}
