package dev.testlab.internal.seeded;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** A run so far, from which another can go on. */
record Place(List<Move> starts, Run<Move> run) {
  private static final int MAX_STEPS_BACK = 8;

  /**
   * Returns a place like this one with more still to happen. By the time that a run has met
   * something rare, it has often used up the requests, timers and faults that a bug would need
   * next.
   */
  Place loosened(Semantics semantics, SeededRandom random) {
    Run<Move> earlier = run;
    int back = random.below(2) == 0 ? 0 : random.below(MAX_STEPS_BACK);
    for (; back > 0 && earlier.before != null; back--) {
      earlier = earlier.before;
    }
    int thinning = random.below(4);
    if (thinning == 0) {
      return new Place(starts, earlier);
    }
    BitSet nodes = new BitSet();
    for (int node = 0; node < semantics.layout.nodes; node++) {
      nodes.set(node, thinning == 1 || (thinning == 2 && random.below(2) == 0));
    }
    return new Place(starts, causes(earlier, nodes, semantics));
  }

  /**
   * Keeps of a run its last step, the steps that change {@code nodes}, and the causes of those. If
   * the network does not allow that, it keeps all.
   */
  private static Run<Move> causes(Run<Move> whole, BitSet nodes, Semantics semantics) {
    BitSet messages = new BitSet();
    Deque<Move> kept = new ArrayDeque<>();
    Run<Move> at = whole;
    for (; at.before != null; at = at.before) {
      Move move = requireNonNull(at.last);
      boolean isNeeded =
          kept.isEmpty()
              || !move.reports.isEmpty()
              || (nodes.get(move.from.node) && move.next != move.from);
      for (int sent : move.sends) {
        isNeeded |= messages.get(sent);
      }
      if (isNeeded) {
        kept.push(move);
        nodes.set(move.from.node);
        messages.set(move.event.id());
      }
    }
    for (Move move : kept) {
      if (!semantics.canTake(at.state, move)) {
        return whole;
      }
      at = semantics.then(at, move);
      // A trace ends at its first violation, which on this way could come early.
      if (move.visible && violatesAny(at.state, semantics)) {
        break;
      }
    }
    return at;
  }

  private static boolean violatesAny(int[] state, Semantics semantics) {
    return IntStream.range(0, semantics.definition.properties().size())
        .anyMatch(property -> semantics.violates(property, state));
  }
}
