package dev.testlab.internal.search;

/**
 * How to search, and within which budgets.
 *
 * @param exact whether to compare whole states rather than fingerprints
 * @param keepGoing whether to go on past a violation, to find one for each property
 * @param maxRuns the most executions, for a search that counts those
 */
public record Settings(
    int threads, boolean exact, boolean keepGoing, long maxStates, int maxDepth, long maxRuns) {
  public Settings withMaxStates(long states) {
    return new Settings(threads, exact, keepGoing, states, maxDepth, maxRuns);
  }
}
