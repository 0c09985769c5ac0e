package dev.testlab.internal.dpor;

import org.jspecify.annotations.Nullable;

/** Ends a round in which symmetry turned out to need more care than it was given. */
final class StepBack extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why symmetry must be left out; null if it can stay. */
  final @Nullable String reason;

  StepBack(@Nullable String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
