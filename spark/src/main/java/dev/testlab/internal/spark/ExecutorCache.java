package dev.testlab.internal.spark;

import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.liveness.Cycles;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Findings;
import dev.testlab.internal.search.Graph;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one process keeps of a search from task to task: its own step table, and the graph of the
 * round. Its tasks share it.
 */
final class ExecutorCache {
  final Semantics semantics;
  private final Settings settings;
  private @Nullable Round round;

  private record Round(long number, Graph graph, Queue<StateSpace> idle) {}

  ExecutorCache(Semantics semantics, Settings settings) {
    this.semantics = semantics;
    this.settings = settings;
  }

  /** Returns what {@link #expansion} needs to walk a graph in another process. */
  static byte[] describe(Graph graph, Semantics semantics) {
    return PortableBytes.seal(semantics, graph::save);
  }

  private synchronized Round round(long number, byte[] description) {
    if (round == null || round.number() != number) {
      PartReader saved = PortableBytes.open(semantics.fork(() -> false), description);
      Control control = new Control(Long.MAX_VALUE);
      Cycles cycles = new Cycles(semantics, settings, control);
      cycles.restore(saved);
      Graph graph =
          cycles.watch(
              saved.in.hasMore()
                  ? ReducedSearch.graphOf(saved, semantics, settings, control, cycles)
                  : Graph.plain(semantics, () -> false));
      round = new Round(number, graph, new ConcurrentLinkedQueue<>());
    }
    return round;
  }

  /** Returns the stage that expands one partition of a level. */
  Stage expansion(
      long roundNumber,
      byte[] description,
      Assignment assignment,
      int partition,
      Consumer<Report> reports) {
    Round current = round(roundNumber, description);
    StateSpace space =
        Objects.requireNonNullElseGet(current.idle().poll(), current.graph()::newSpace);
    Findings findings = new Findings();
    Statistics counts = new Statistics(false);
    Expander expander = new Expander(space, assignment, settings.wide(), findings, counts);
    return new Stage() {
      @Override
      public List<StateBatch> take(StateBatch batch) {
        return expander.expand(batch);
      }

      @Override
      public List<StateBatch> finish() {
        List<StateBatch> last = expander.finish();
        // Every lesson of this process, and not just this task's: another task's report may be
        // lost.
        byte[] news =
            PortableBytes.seal(
                semantics,
                parts -> {
                  findings.save(parts.out);
                  counts.save(parts.out);
                  semantics.tally.save(parts.out);
                  current.graph().saveNews(space, parts);
                });
        current.idle().add(space);
        reports.accept(
            new Report.Expanded(partition, expander.transitions, expander.leftOut, news));
        return last;
      }
    };
  }
}
