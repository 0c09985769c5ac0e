package dev.testlab.internal.liveness;
import java.util.stream.IntStream;
import dev.testlab.internal.search.StrongComponents;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.eclipse.collections.impl.map.mutable.primitive.IntObjectHashMap;
import org.eclipse.collections.impl.map.mutable.primitive.IntIntHashMap;
import dev.testlab.internal.table.Move;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import java.util.BitSet;
import java.util.Set;
import java.util.Collection;

/**
 * The moves that may lie on a cycle of states, among those that a search has taken so far.
 *
 * <p>On a cycle every node comes back to where it was, no budget is spent, and each message that is
 * consumed is also sent. So a move qualifies only if other such moves lead from its next local back
 * to its first, and one of them sends its message. Most protocols have few such moves, or none.
 * Threads share it, and it never changes.
 */
final class CyclicSteps {
  static final CyclicSteps NONE = new CyclicSteps(List.of());

  private final Set<Move> moves;

  /** The ids of the messages that they send. */
  private final BitSet resent;

  /** None of {@code taken} spends a budget or throws. */
  CyclicSteps(Collection<Move> taken) {
    List<Move> left = new ArrayList<>(taken);
    BitSet sent = new BitSet();
    do {
      IntIntHashMap components = components(left);
      left.removeIf(move -> components.get(move.from.id()) != components.get(move.next.id()));
      sent.clear();
      left.forEach(move -> IntStream.of(move.sends).forEach(sent::set));
    } while (left.removeIf(move -> move.consumed >= 0 && !sent.get(move.consumed)));
    this.moves = new HashSet<>(left);
    this.resent = sent;
  }

  /** Numbers the strongly connected components among the locals of some moves, by local. */
  private static IntIntHashMap components(List<Move> moves) {
    IntObjectHashMap<IntArrayList> successors = new IntObjectHashMap<>();
    int locals = 0;
    for (Move move : moves) {
      successors.getIfAbsentPut(move.from.id(), IntArrayList::new).add(move.next.id());
      locals = Math.max(locals, 1 + Math.max(move.from.id(), move.next.id()));
    }
    IntIntHashMap components = new IntIntHashMap();
    StrongComponents search = new StrongComponents(locals);
    successors.forEachKey(
        root ->
            search.search(
                root,
                local -> successors.getIfAbsent(local, IntArrayList::new).toArray(),
                members -> IntStream.of(members).forEach(local -> components.put(local, members[0]))));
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
