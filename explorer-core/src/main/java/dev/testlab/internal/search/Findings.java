package dev.testlab.internal.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The violations that a search has met: for each property the shallowest. Threads share it. */
final class Findings {
  /** Stands for the move where the violation is in {@code state} itself. */
  static final int NO_MOVE = -1;

  /**
   * A violation, {@code steps} from the start, that {@code move} leads to from {@code state}.
   *
   * @param rank the property's index; after all of those comes a handler that throws
   * @param faults how many the run used; of two equally short runs the plainer one wins
   * @param fingerprint breaks ties, so that the winner does not depend on the threads
   */
  record Finding(int rank, int steps, int faults, long fingerprint, long state, int move) {
    boolean isBefore(Finding other) {
      return steps != other.steps
          ? steps < other.steps
          : faults != other.faults ? faults < other.faults : fingerprint < other.fingerprint;
    }
  }

  private final Map<Integer, Finding> best = new HashMap<>();
  private final BitSet reached = new BitSet();

  synchronized void add(Finding finding) {
    best.merge(finding.rank(), finding, (known, other) -> other.isBefore(known) ? other : known);
  }

  synchronized void markReached(int property) {
    reached.set(property);
  }

  synchronized boolean isEmpty() {
    return best.isEmpty();
  }

  synchronized BitSet reached() {
    return (BitSet) reached.clone();
  }

  /** Returns the shallowest first. */
  synchronized List<Finding> all() {
    List<Finding> all = new ArrayList<>(best.values());
    all.sort(Comparator.comparingInt(Finding::steps).thenComparingInt(Finding::rank));
    return all;
  }
}
