package dev.testlab.internal.search;

import dev.testlab.internal.space.Semantics;

/** A way to search a model. */
public interface Strategy {
  /** The search uses forks of {@code semantics}, and leaves that instance to the caller. */
  Search begin(Semantics semantics, Settings settings, Control control);

  default Coverage search(Semantics semantics, Settings settings, Control control) {
    return begin(semantics, settings, control).finish();
  }

  /** Tells whether the clocks of a model are to follow one true time. */
  default boolean usesVirtualTime() {
    return false;
  }
}
