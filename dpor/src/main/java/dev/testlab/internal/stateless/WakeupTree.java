package dev.testlab.internal.stateless;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sequences still to be explored from one state, in order. Each leads to an execution that no
 * other does.
 */
final class WakeupTree {
  /** A first turn, and what must follow it. */
  record Branch(Turn turn, WakeupTree rest) {}

  private final List<Branch> branches = new ArrayList<>(2);

  @Nullable Branch takeFirst() {
    return branches.isEmpty() ? null : branches.remove(0);
  }

  /**
   * Adds {@code sequence}, which it may change, unless a branch already leads to an execution that
   * starts so.
   */
  void insert(List<Turn> sequence) {
    WakeupTree tree = this;
    for (Branch branch; (branch = tree.follow(sequence)) != null; tree = branch.rest()) {
      if (sequence.isEmpty() || branch.rest().branches.isEmpty()) {
        return;
      }
    }
    for (Turn turn : sequence) {
      WakeupTree rest = new WakeupTree();
      tree.branches.add(new Branch(turn, rest));
      tree = rest;
    }
  }

  /**
   * Returns the first branch whose turn can lead {@code sequence}, and takes that turn out of it.
   */
  private @Nullable Branch follow(List<Turn> sequence) {
    for (Branch branch : branches) {
      int index = branch.turn().leads(sequence);
      if (index >= 0) {
        if (index < sequence.size()) {
          sequence.remove(index);
        }
        return branch;
      }
    }
    return null;
  }
}
