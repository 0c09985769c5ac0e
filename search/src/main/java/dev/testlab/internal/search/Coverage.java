package dev.testlab.internal.search;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a search covered and found.
 *
 * @param depth the last level that was checked in full; -1 if not even the start
 * @param reached the indexes of the properties that held somewhere
 */
public record Coverage(
    Stop stop,
    long states,
    long transitions,
    int depth,
    List<Counterexample> counterexamples,
    BitSet reached,
    Means means) {
  /**
   * How the search went about it.
   *
   * @param keepsDepth whether {@code depth} also holds of the unreduced system
   * @param executions complete runs, for a search that keeps no states
   * @param notes what was left out, and why
   */
  public record Means(
      List<String> reductions,
      int rounds,
      boolean keepsDepth,
      long executions,
      List<Statement> notes) {
    public static final Means PLAIN = new Means(List.of(), 1, true, 0, List.of());
  }

  public Coverage endedBy(Stop reason) {
    return new Coverage(reason, states, transitions, depth, counterexamples, reached, means);
  }

  public Coverage with(List<Counterexample> others, Means how) {
    return new Coverage(stop, states, transitions, depth, others, reached, how);
  }

  public Coverage noting(Statement note) {
    List<Statement> notes = Stream.concat(means.notes().stream(), Stream.of(note)).toList();
    return with(
        counterexamples,
        new Means(
            means.reductions(), means.rounds(), means.keepsDepth(), means.executions(), notes));
  }
}
