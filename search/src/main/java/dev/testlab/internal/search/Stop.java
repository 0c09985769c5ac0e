package dev.testlab.internal.search;

/** Why a search ended. */
public enum Stop {
  /** Every state was expanded. */
  COMPLETE,
  /** A seeded search has made the runs that its budgets allow. */
  SAMPLED,
  VIOLATION,
  TIME,
  STATES,
  DEPTH,
  MEMORY,
  /** A file could not be written or read. */
  DISK,
  /** The engine's other processes failed, for a reason that is not the model's. */
  CLUSTER,
  INTERRUPT,
  RUNS,
  /** A search that keeps no states met a run that does not end. */
  ENDLESS,
  /** A property failed where {@code limitTimers} ended a run, and may or may not hold later. */
  UNDECIDED,
  /** It has used the budget of one call, and can be continued. */
  PAUSED,
  /** A thread failed, or the search is to be run again; its result counts for nothing. */
  ABANDONED;

  /** Tells whether more time or room would have changed nothing. */
  public boolean isFinal() {
    return isFinished() || this == VIOLATION || this == DEPTH || this == UNDECIDED;
  }

  /** Tells whether the search did all that it set out to do. */
  public boolean isFinished() {
    return this == COMPLETE || this == SAMPLED;
  }
}
