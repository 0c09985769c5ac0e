package dev.testlab.internal.search;

import dev.testlab.internal.sampling.LocalRuns;
import dev.testlab.internal.sampling.RunSource;
import dev.testlab.internal.semantics.StepTable;

/** Where the work of a search is done. */
public interface Engine extends AutoCloseable {
  /** On this process's threads. */
  Engine LOCAL =
      new Engine() {
        @Override
        public Coverage walk(Graph graph, Settings settings, Control control) {
          return new LevelSearch(graph, settings, control).run();
        }

        @Override
        public RunSource runs(
            RunSource.Order order, StepTable table, Settings settings, Control control) {
          return new LocalRuns(order, table, settings, control);
        }
      };

  /** Searches a graph breadth-first. */
  Coverage walk(Graph graph, Settings settings, Control control);

  RunSource runs(RunSource.Order order, StepTable table, Settings settings, Control control);

  @Override
  default void close() {}
}
