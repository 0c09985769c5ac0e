package dev.testlab.internal.liveness;

import dev.testlab.internal.search.StrongComponents;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.eclipse.collections.impl.set.mutable.primitive.IntHashSet;

/**
 * The strongly connected components among some states of a graph, and which of them have a fair
 * cycle.
 */
final class Components {
  /** The states that lie on a fair cycle. */
  final BitSet fair = new BitSet();

  private final StateGraph graph;

  /** By state: its component, from 1; or 0. */
  private final int[] component;

  private int components;

  Components(StateGraph graph, BitSet within) {
    this.graph = graph;
    this.component = new int[graph.size()];
    StrongComponents search = new StrongComponents(graph.size());
    IntFunction<int[]> successors = state -> graph.targets(state, within);
    within.stream().forEach(state -> search.search(state, successors, this::add));
  }

  boolean areTogether(int state, int other) {
    return other != StateGraph.OUTSIDE && component[state] == component[other];
  }

  private void add(int[] members) {
    components++;
    for (int state : members) {
      component[state] = components;
    }
    if (isFair(members)) {
      IntStream.of(members).forEach(fair::set);
    }
  }

  /**
   * Under weak fairness a component has a fair cycle exactly if the cycle through all of it is one.
   */
  private boolean isFair(int[] members) {
    IntHashSet starved = null;
    for (int state : members) {
      for (int edge = 0; edge < graph.degree(state); edge++) {
        if (areTogether(state, graph.target(state, edge))) {
          starved = starved != null ? starved : graph.pending(state);
          starved.removeAll(graph.served(state, edge));
        }
      }
      if (starved == null || starved.isEmpty()) {
        return starved != null;
      }
      starved.retainAll(graph.pending(state));
    }
    return starved != null && starved.isEmpty();
  }
}
