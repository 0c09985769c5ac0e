package dev.testlab.internal.search;

/** Where the work of a search is done. */
public interface Engine extends AutoCloseable {
  /** On this process's threads. */
  Engine LOCAL = LevelSearch::new;

  /** Begins to search a graph breadth-first. */
  Search walk(Graph graph, Settings settings, Control control);

  @Override
  default void close() {}
}
