package dev.testlab.internal.search;

import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import java.util.function.BooleanSupplier;

/** The graph that one search walks. Threads share it. */
public interface Graph {
  /** Returns the model's own graph. */
  static Graph plain(Semantics semantics, BooleanSupplier cancelled) {
    return () -> {
      Semantics own = semantics.fork(cancelled);
      return own.avoidsAny() ? new AvoidingSpace(own) : own;
    };
  }

  /** Returns one thread's view of it. */
  StateSpace newSpace();

  /** Asked before each level. */
  default boolean isAbandoned(long states) {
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
