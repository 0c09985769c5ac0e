package dev.testlab.internal.liveness;

import dev.testlab.internal.search.StrongComponents;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The moves that may lie on a cycle of states, among those that a search has taken so far.
 *
 * <p>On a cycle every node comes back to where it was, no budget is spent, and each message that is
 * consumed is also sent. So a move qualifies only if other such moves lead from its next local back
 * to its first, and one of them sends its message. Most protocols have few such moves, or none.
 * Threads share it, and it never changes.
 */
final class CyclicSteps {
  static final CyclicSteps NONE = new CyclicSteps(Set.of(), new BitSet());

  private final Set<Move> moves;

  /** The ids of the messages that they send. */
  private final BitSet resent;

  private CyclicSteps(Set<Move> moves, BitSet resent) {
    this.moves = moves;
    this.resent = resent;
  }

  /** None of {@code taken} spends a budget or throws. */
  static CyclicSteps among(Collection<Move> taken) {
    List<Move> left = new ArrayList<>(taken);
    BitSet sent = new BitSet();
    do {
      int[] components = components(left);
      left.removeIf(move -> components[move.from.id()] != components[move.next.id()]);
      sent.clear();
      left.forEach(move -> IntStream.of(move.sends).forEach(sent::set));
    } while (left.removeIf(move -> move.consumed >= 0 && !sent.get(move.consumed)));
    return new CyclicSteps(new HashSet<>(left), sent);
  }

  /** Numbers the strongly connected components among the locals of some moves, by local. */
  private static int[] components(List<Move> moves) {
    Map<Integer, List<Move>> byLocal =
        moves.stream().collect(Collectors.groupingBy(move -> move.from.id()));
    int locals =
        1
            + moves.stream()
                .mapToInt(move -> Math.max(move.from.id(), move.next.id()))
                .max()
                .orElse(0);
    int[] components = new int[locals];
    StrongComponents search = new StrongComponents(locals);
    for (int root : byLocal.keySet()) {
      search.search(
          root,
          local ->
              byLocal.getOrDefault(local, List.of()).stream()
                  .mapToInt(move -> move.next.id())
                  .toArray(),
          members -> IntStream.of(members).forEach(local -> components[local] = members[0]));
    }
    return components;
  }

  /** More moves taken can only add to it. */
  int size() {
    return moves.size();
  }

  /**
   * A reduction may never take a delivery that leaves its node as it is, so any of those qualifies
   * if its message is sent again.
   */
  boolean has(Move move) {
    return moves.contains(move)
        || (move.next == move.from
            && move.faults() == 0
            && move.thrown == null
            && resent.get(move.event.id()));
  }
}
