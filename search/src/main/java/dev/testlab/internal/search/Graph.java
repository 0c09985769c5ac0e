package dev.testlab.internal.search;

import dev.testlab.internal.semantics.PartReader;
import dev.testlab.internal.semantics.PartWriter;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StateSpace;
import dev.testlab.internal.semantics.StepTable;
import java.util.function.BooleanSupplier;

/** The graph that one search walks. Threads share it. */
public interface Graph {
  /** Returns the model's own graph. */
  static Graph plain(StepTable table, BooleanSupplier cancelled) {
    return () -> {
      Semantics semantics = new Semantics(table, cancelled);
      return table.avoided == null ? semantics : new AvoidingSpace(semantics);
    };
  }

  /** Returns one thread's view of it. */
  StateSpace newSpace();

  /** Asked before each level. */
  default boolean isAbandoned() {
    return false;
  }

  /**
   * Writes all that another process needs to make the same graph. For the model's own that is
   * nothing.
   */
  default void save(PartWriter parts) {}

  /**
   * Writes what the walk has taught this process, and what {@code space} has counted since it was
   * last asked.
   */
  default void saveNews(StateSpace space, PartWriter parts) {}

  /** Takes in what another process wrote with {@link #saveNews}. */
  default void absorbNews(PartReader parts) {}
}
