package dev.testlab.internal.liveness;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.eclipse.collections.impl.map.mutable.primitive.IntObjectHashMap;
import org.eclipse.collections.impl.set.mutable.primitive.IntHashSet;

/**
 * Looks in a graph for a violation of one liveness property: a shortest way to a state where the
 * response is owed, and which is an end or lies on a fair cycle of such states.
 */
public final class LassoFinder {
  private static final int NO_PARENT = -1;

  private final StateGraph graph;
  private final int property;
  private final PropertySpec spec;

  // A place is a state's number twice, plus 1 if the response is owed there.
  private final int[] parent;
  private final int[] parentEdge;
  private final int[] queue;
  private int queued;
  private final BitSet met = new BitSet();
  private final BitSet owing = new BitSet();

  private LassoFinder(StateGraph graph, int property) {
    this.graph = graph;
    this.property = property;
    this.spec = graph.semantics.definition.properties().get(property);
    this.parent = new int[2 * graph.size()];
    this.parentEdge = parent.clone();
    this.queue = parent.clone();
  }

  public static Optional<Counterexample> find(StateGraph graph, int property) {
    return new LassoFinder(graph, property).find();
  }

  private Optional<Counterexample> find() {
    graph
        .roots
        .keySet()
        .forEach(root -> reach(root, spec.kind() == PropertySpec.Kind.EVENTUALLY, NO_PARENT, 0));
    for (int i = 0; i < queued; i++) {
      int state = queue[i] / 2;
      for (int edge = 0; edge < graph.degree(state); edge++) {
        if (graph.target(state, edge) != StateGraph.OUTSIDE) {
          reach(graph.target(state, edge), queue[i] % 2 == 1, queue[i], edge);
        }
      }
    }
    Components components = new Components(graph, owing);
    for (int i = 0; i < queued; i++) {
      int state = queue[i] / 2;
      boolean isEnd = queue[i] % 2 == 1 && graph.semantics.isEnd(graph.state(state), 0);
      if (isEnd
          ? graph.semantics.ends.isFinal(property, graph.state(state), 0)
          : queue[i] % 2 == 1 && components.fair.get(state)) {
        return Optional.of(
            counterexample(queue[i], isEnd ? List.of() : fairCycle(state, components)));
      }
    }
    return Optional.empty();
  }

  private void reach(int state, boolean wasOwed, int from, int edge) {
    Truth truth = graph.truth(property, state);
    boolean isOwed = truth != Truth.TRUE && (wasOwed || truth == Truth.TRIGGERED);
    int place = 2 * state + (isOwed ? 1 : 0);
    if (!met.get(place)) {
      met.set(place);
      owing.set(state, owing.get(state) || isOwed);
      parent[place] = from;
      parentEdge[place] = edge;
      queue[queued++] = place;
    }
  }

  private Counterexample counterexample(int last, List<Move> cycle) {
    Deque<Move> steps = new ArrayDeque<>(cycle);
    int place = last;
    for (; parent[place] != NO_PARENT; place = parent[place]) {
      steps.addFirst(graph.moves(parent[place] / 2).get(parentEdge[place]));
    }
    return Shrinker.minimize(
        new Counterexample(
            spec.name(), requireNonNull(graph.roots.get(place / 2)), List.copyOf(steps)),
        graph.semantics);
  }

  /**
   * Goes to where each event pending at {@code start} is taken or is not possible, and then back.
   */
  private List<Move> fairCycle(int start, Components components) {
    List<Move> cycle = new ArrayList<>();
    IntHashSet starved = graph.pending(start);
    int at = start;
    while (!starved.isEmpty() || at != start) {
      List<int[]> way =
          shortestWay(
              at,
              components,
              (state, edge) ->
                  starved.isEmpty()
                      ? graph.target(state, edge) == start
                      : graph.served(state, edge).anySatisfy(starved::contains)
                          || !graph.pending(graph.target(state, edge)).containsAll(starved));
      for (int[] step : way) {
        cycle.add(graph.moves(step[0]).get(step[1]));
        at = graph.target(step[0], step[1]);
        starved.removeAll(graph.served(step[0], step[1]));
        starved.retainAll(graph.pending(at));
      }
    }
    return cycle;
  }

  /**
   * Returns pairs of state and edge, within one component, up to the first edge that is {@code
   * wanted}.
   */
  private List<int[]> shortestWay(
      int from, Components components, BiPredicate<Integer, Integer> wanted) {
    IntObjectHashMap<int[]> arrivals = new IntObjectHashMap<>();
    Deque<Integer> frontier = new ArrayDeque<>(List.of(from));
    while (true) {
      int state = frontier.remove();
      for (int edge = 0; edge < graph.degree(state); edge++) {
        int target = graph.target(state, edge);
        if (!components.areTogether(state, target)) {
          continue;
        }
        if (wanted.test(state, edge)) {
          Deque<int[]> way = new ArrayDeque<>();
          for (int[] step = {state, edge}; step != null; step = arrivals.get(step[0])) {
            way.addFirst(step);
          }
          return List.copyOf(way);
        }
        if (target != from && !arrivals.containsKey(target)) {
          arrivals.put(target, new int[] {state, edge});
          frontier.add(target);
        }
      }
    }
  }
}
