package dev.testlab.internal.spark;

import java.util.List;

/**
 * Where one search's frontier and visited set are kept, by partition. A method throws {@link
 * Cancelled} once it has stopped the search's control, or found it stopped.
 */
interface Levels extends AutoCloseable {
  int partitions();

  /** Sifts the initial states, and makes them the frontier. */
  List<Report> begin(List<StateBatch> initial);

  /** Expands the frontier, sifts the successors, and makes the new ones the frontier. */
  List<Report> advance(Assignment assignment);

  /** Works for a search that has been stopped, too. */
  long parentOf(long fingerprint);

  @Override
  void close();
}
