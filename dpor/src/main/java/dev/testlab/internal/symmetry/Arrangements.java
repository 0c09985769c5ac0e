package dev.testlab.internal.symmetry;

import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Goes through the permutations of a state in which the properties see no symmetric node's address.
 * To them a permutation then only deals the same values out in another order, so the orders can be
 * counted through, with no need to remember them.
 */
final class Arrangements {
  private final int[][] groups;

  /** By node. See {@link #Arrangements}. */
  private final Local[][] standIns;

  /** By group and place in it: the first node that has the values which are there now. */
  private final int[][] dealt;

  /**
   * @param groups those that some property reads
   * @param standIns for each node of those, and by node of its group, a local that looks there as
   *     the node's own does at home. Nodes that look alike have the same array
   */
  Arrangements(int[][] groups, Local[][] standIns) {
    this.groups = groups;
    this.standIns = standIns;
    this.dealt = new int[groups.length][];
    for (int group = 0; group < groups.length; group++) {
      int[] members = groups[group];
      dealt[group] =
          IntStream.of(members)
              .map(
                  node ->
                      IntStream.of(members)
                          .filter(first -> standIns[first] == standIns[node])
                          .findFirst()
                          .orElseThrow())
              .sorted()
              .toArray();
    }
  }

  /** Puts the arrangement at hand into {@code state}. Hot. */
  void write(int[] state) {
    for (int group = 0; group < groups.length; group++) {
      for (int place = 0; place < groups[group].length; place++) {
        int node = groups[group][place];
        state[Layout.LOCALS + node] = standIns[dealt[group][place]][node].id();
      }
    }
  }

  /** Returns false after the last. */
  boolean advance() {
    for (int[] order : dealt) {
      if (advance(order)) {
        return true;
      }
    }
    return false;
  }

  /** Goes to the next order by the dictionary, or from the last back to the first. */
  private static boolean advance(int[] order) {
    int pivot = order.length - 2;
    while (pivot >= 0 && order[pivot] >= order[pivot + 1]) {
      pivot--;
    }
    for (int low = pivot + 1, high = order.length - 1; low < high; low++, high--) {
      swap(order, low, high);
    }
    if (pivot < 0) {
      return false;
    }
    int larger = pivot + 1;
    while (order[larger] <= order[pivot]) {
      larger++;
    }
    swap(order, pivot, larger);
    return true;
  }

  private static void swap(int[] order, int one, int other) {
    int kept = order[one];
    order[one] = order[other];
    order[other] = kept;
  }

  /** Returns a permutation that makes the arrangement at hand out of the state. */
  int[] permutation(int[] identity) {
    int[] permutation = identity.clone();
    for (int group = 0; group < groups.length; group++) {
      BitSet taken = new BitSet();
      for (int node : groups[group]) {
        int place = 0;
        while (taken.get(place) || standIns[dealt[group][place]] != standIns[node]) {
          place++;
        }
        taken.set(place);
        permutation[node] = groups[group][place];
      }
    }
    return permutation;
  }
}
