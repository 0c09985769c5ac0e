package dev.testlab.benchmarks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * The {@code ledger} workload as one would search it by hand: breadth-first, over a HashSet of
 * immutable lists.
 */
public final class LedgerBaseline {
  private LedgerBaseline() {}

  public static void main(String[] arguments) {
    System.out.println(countStates(Integer.parseInt(arguments[0])) + " states");
  }

  /** A state is the ledger alone, since the entries in flight are those not in it. */
  static int countStates(int writers) {
    Set<List<Integer>> visited = new HashSet<>(List.of(List.of()));
    Queue<List<Integer>> queue = new ArrayDeque<>(visited);
    for (List<Integer> ledger; (ledger = queue.poll()) != null; ) {
      if (new HashSet<>(ledger).size() != ledger.size()) {
        throw new IllegalStateException("an entry appears twice in " + ledger);
      }
      for (int writer = 0; writer < writers; writer++) {
        if (!ledger.contains(writer)) {
          List<Integer> longer = new ArrayList<>(ledger);
          longer.add(writer);
          List<Integer> next = List.copyOf(longer);
          if (visited.add(next)) {
            queue.add(next);
          }
        }
      }
    }
    return visited.size();
  }
}
