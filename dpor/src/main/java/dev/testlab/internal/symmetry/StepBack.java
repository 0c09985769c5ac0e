package dev.testlab.internal.symmetry;

import dev.testlab.internal.search.Statement;
import org.jspecify.annotations.Nullable;

/** Ends a round in which symmetry turned out to need more care than it was given. */
public final class StepBack extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why symmetry must be left out; null if it can stay. */
  public final @Nullable Statement reason;

  StepBack(@Nullable Statement reason) {
    super(null, null, false, false);
    this.reason = reason;
  }
}
