package dev.testlab.internal.seeded;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.Semantics;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the runs of a seeded search. */
public interface RunSource extends AutoCloseable {
  /** An engine that makes the runs in other processes. */
  interface Remote {
    RunSource runs(Order order, Semantics semantics, Settings settings, Control control);
  }

  /**
   * What every run follows.
   *
   * @param horizon how long a run of the model is
   */
  record Order(Sampling sampling, int horizon, int maxSteps) implements Serializable {}

  /**
   * What a run came to. It holds no move, and so keeps no step table alive; {@code violated} has a
   * sketch for each property.
   */
  record Summary(
      int steps,
      boolean isCut,
      BitSet reached,
      Map<String, Set<String>> violated,
      @Nullable ModelError error)
      implements Serializable {
    /** Tells whether the search ends with this run. */
    public boolean isLast(Settings settings) {
      return error != null || (!violated.isEmpty() && !settings.keepGoing());
    }
  }

  /**
   * Returns the runs of some seeds in a row from {@code firstSeed} on: at most {@code most}, and
   * none only if the search is stopped.
   */
  List<Summary> next(long firstSeed, long most);

  @Override
  default void close() {}
}
