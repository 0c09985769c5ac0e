package dev.testlab.internal.search;

/** Where the work of a search is done. */
public interface Engine extends AutoCloseable {
  /** On this process's threads. */
  Engine LOCAL = (graph, settings, control) -> new LevelSearch(graph, settings, control).run();

  /** Searches a graph breadth-first. */
  Coverage walk(Graph graph, Settings settings, Control control);

  @Override
  default void close() {}
}
