package dev.testlab.internal.liveness;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.table.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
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

  // By state.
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
    this.parent = new int[graph.size()];
    this.parentEdge = parent.clone();
    this.queue = parent.clone();
  }

  public static Optional<Counterexample> find(StateGraph graph, int property) {
    return new LassoFinder(graph, property).find();
  }

  private Optional<Counterexample> find() {
    graph.roots.keySet().forEach(root -> reach(root, NO_PARENT, 0));
    for (int i = 0; i < queued; i++) {
      for (int edge = 0; edge < graph.degree(queue[i]); edge++) {
        if (graph.target(queue[i], edge) != StateGraph.OUTSIDE) {
          reach(graph.target(queue[i], edge), queue[i], edge);
        }
      }
    }
    Components components = new Components(graph, owing);
    for (int i = 0; i < queued; i++) {
      int state = queue[i];
      boolean isEnd = owing.get(state) && graph.semantics.isEnd(graph.state(state), 0);
      if (isEnd
          ? graph.semantics.ends.isFinal(property, graph.state(state), 0)
          : components.fair.get(state)) {
        return Optional.of(counterexample(state, isEnd ? List.of() : fairCycle(state, components)));
      }
    }
    return Optional.empty();
  }

  private void reach(int state, int from, int edge) {
    if (!met.get(state)) {
      met.set(state);
      owing.set(state, graph.semantics.obligations.isOwed(property, graph.state(state), 0));
      parent[state] = from;
      parentEdge[state] = edge;
      queue[queued++] = state;
    }
  }

  private Counterexample counterexample(int last, List<Move> cycle) {
    Deque<Move> way = new ArrayDeque<>(cycle);
    int state = last;
    for (; parent[state] != NO_PARENT; state = parent[state]) {
      way.addFirst(graph.moves(parent[state]).get(parentEdge[state]));
    }
    StateGraph.Root root = requireNonNull(graph.roots.get(state));
    List<Move> steps = Stream.concat(root.steps().stream(), way.stream()).toList();
    return Shrinker.minimize(
        new Counterexample(spec.name(), root.starts(), steps), graph.semantics);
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
