package dev.testlab.internal.liveness;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.VectorMap;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.eclipse.collections.impl.map.mutable.primitive.LongObjectHashMap;
import org.eclipse.collections.impl.set.mutable.primitive.IntHashSet;

/**
 * Whole states of the unreduced system, with the edges among them. It may be only a part of the
 * system: whatever cycle or end it has is still a real one.
 */
public final class StateGraph {
  /** The target of an edge that throws, is avoided, or leads out of the graph. */
  static final int OUTSIDE = -1;

  /** The event of an edge that fairness does not ask for. */
  static final int FAULT = -1;

  private static final int[] NO_EDGES = {};

  final Semantics semantics;

  /** How a run comes to one of the states that the graph begins with. */
  record Root(List<Move> starts, List<Move> steps) {}

  final Map<Integer, Root> roots = new LinkedHashMap<>();

  private final List<int[]> states = new ArrayList<>();
  private final List<int[]> edges = new ArrayList<>();

  /** By state and edge, for the few edges that have any. */
  private final LongObjectHashMap<List<Event>> renewed = new LongObjectHashMap<>();

  private final VectorMap numbers = new VectorMap();
  private boolean isPartial;

  public StateGraph(Semantics semantics) {
    this.semantics = semantics;
  }

  public int size() {
    return states.size();
  }

  /** Tells whether a state that was expanded has a successor that is not in the graph. */
  boolean isPartial() {
    return isPartial;
  }

  public void addInitial(List<Move> starts) {
    addRoot(semantics.initial(starts), starts, List.of());
  }

  void addRoot(int[] state, List<Move> starts, List<Move> steps) {
    roots.putIfAbsent(add(state), new Root(starts, steps));
  }

  /** Returns the state's number. */
  public int add(int[] state) {
    return numberOf(state, Long.MAX_VALUE);
  }

  /** Adds a new state only while the graph has fewer than {@code maxStates}. */
  int numberOf(int[] state, long maxStates) {
    long fingerprint = semantics.fingerprint(state, 0);
    int number = numbers.get(fingerprint, state, state.length);
    if (number != VectorMap.ABSENT || size() >= maxStates) {
      return number == VectorMap.ABSENT ? OUTSIDE : number;
    }
    numbers.put(fingerprint, state, state.length, size());
    states.add(state);
    edges.add(NO_EDGES);
    return size() - 1;
  }

  /** Finds the edges of a state. They are in the order of {@link #moves}. */
  public void expand(int number, long maxStates) {
    expand(number, maxStates, move -> true, state -> true);
  }

  /** Other moves, and moves to other states, lead outside. */
  void expand(int number, long maxStates, Predicate<Move> isFollowed, Predicate<int[]> isWanted) {
    List<Move> moves = moves(number);
    int[] pairs = new int[2 * moves.size()];
    for (int i = 0; i < moves.size(); i++) {
      Move move = moves.get(i);
      int[] next =
          move.thrown == null && !semantics.avoids(move) && isFollowed.test(move)
              ? semantics.successor(state(number), move)
              : null;
      boolean isLeftOut = next == null || !isWanted.test(next);
      pairs[2 * i] = isLeftOut ? OUTSIDE : numberOf(requireNonNull(next), maxStates);
      pairs[2 * i + 1] = semantics.ends.isOwed(state(number), move.event) ? move.event.id() : FAULT;
      List<Event> timers = isLeftOut ? List.of() : semantics.renewals.of(move);
      if (!timers.isEmpty()) {
        renewed.put(keyOf(number, i), timers);
      }
      isPartial |= pairs[2 * i] == OUTSIDE && !isLeftOut;
    }
    edges.set(number, pairs);
  }

  List<Move> moves(int number) {
    return semantics.moves(state(number), event -> true);
  }

  int[] state(int number) {
    return states.get(number);
  }

  int degree(int number) {
    return edges.get(number).length / 2;
  }

  int target(int number, int edge) {
    return edges.get(number)[2 * edge];
  }

  /** Returns the states among {@code within} that a state's edges lead to. */
  int[] targets(int number, BitSet within) {
    IntArrayList targets = new IntArrayList(degree(number));
    for (int edge = 0; edge < degree(number); edge++) {
      if (target(number, edge) != OUTSIDE && within.get(target(number, edge))) {
        targets.add(target(number, edge));
      }
    }
    return targets.toArray();
  }

  /** Returns the events that an edge is fair to: its own, and each timer that it sets anew. */
  IntHashSet served(int number, int edge) {
    IntHashSet events = IntHashSet.newSetWith(event(number, edge));
    renewed.getIfAbsent(keyOf(number, edge), List::of).forEach(timer -> events.add(timer.id()));
    return events;
  }

  /** Returns the events of a state that fairness asks for. */
  IntHashSet pending(int number) {
    IntHashSet events = new IntHashSet();
    for (int edge = 0; edge < degree(number); edge++) {
      events.add(event(number, edge));
    }
    return events.without(FAULT);
  }

  private static long keyOf(int number, int edge) {
    return (long) number << Integer.SIZE | edge;
  }

  int event(int number, int edge) {
    return edges.get(number)[2 * edge + 1];
  }
}
