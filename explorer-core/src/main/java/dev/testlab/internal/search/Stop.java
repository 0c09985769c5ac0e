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
  INTERRUPT,
  RUNS,
  /** A search that keeps no states met a run that does not end. */
  ENDLESS,
  /** A thread failed, or the search is to be run again; its result counts for nothing. */
  ABANDONED;

  /** Tells whether the search did all that it set out to do. */
  public boolean isFinished() {
    return this == COMPLETE || this == SAMPLED;
  }
}
