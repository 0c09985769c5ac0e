package dev.testlab.internal.search;

import java.io.Serializable;

/**
 * How to search, and within which budgets.
 *
 * @param exact whether to compare whole states rather than fingerprints
 * @param wide whether a fingerprint has 128 bits, and not 64
 * @param keepGoing whether to go on past a violation, to find one for each property
 * @param maxRuns the most executions, for a search that counts those
 */
public record Settings(
    int threads,
    boolean exact,
    boolean wide,
    boolean keepGoing,
    long maxStates,
    int maxDepth,
    long maxRuns)
    implements Serializable {
  /** Returns the settings of a small search on one thread, which goes on past a violation. */
  public static Settings within(long maxStates, int maxDepth, long maxRuns) {
    return new Settings(1, false, false, true, maxStates, maxDepth, maxRuns);
  }

  public Settings keepingOn() {
    return new Settings(threads, exact, wide, true, maxStates, maxDepth, maxRuns);
  }

  public Settings withMaxStates(long states) {
    return new Settings(threads, exact, wide, keepGoing, states, maxDepth, maxRuns);
  }

  public Settings onOneThread() {
    return new Settings(1, exact, wide, keepGoing, maxStates, maxDepth, maxRuns);
  }
}
