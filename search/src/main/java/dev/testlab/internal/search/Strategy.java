package dev.testlab.internal.search;

import dev.testlab.internal.semantics.StepTable;

/** A way to search a model. */
public interface Strategy {
  Coverage search(StepTable table, Settings settings, Control control);

  /** Tells whether the clocks of a model are to follow one true time. */
  default boolean usesVirtualTime() {
    return false;
  }
}
