package dev.testlab.internal.liveness;

import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The strongly connected components among some states of a graph, by Tarjan's algorithm without
 * recursion.
 */
final class Components {
  private final StateGraph graph;
  private final BitSet within;

  /** By state: its component, from 1; or 0. */
  private final int[] component;

  private final int[] order;
  private final int[] lowest;
  private final int[] nextEdge;
  private final int[] path;
  private final int[] waiting;
  private int waitingCount;
  private int visited;
  private int components;

  /** The states that lie on a fair cycle. */
  final BitSet fair = new BitSet();

  Components(StateGraph graph, BitSet within) {
    this.graph = graph;
    this.within = within;
    component = new int[graph.size()];
    order = component.clone();
    lowest = component.clone();
    nextEdge = component.clone();
    path = component.clone();
    waiting = component.clone();
    within.stream().filter(state -> order[state] == 0).forEach(this::search);
  }

  boolean areTogether(int state, int other) {
    return other != StateGraph.OUTSIDE && component[state] == component[other];
  }

  private void search(int root) {
    int depth = 0;
    path[0] = open(root);
    while (depth >= 0) {
      int state = path[depth];
      if (nextEdge[state] == graph.degree(state)) {
        if (lowest[state] == order[state]) {
          close(state);
        }
        if (--depth >= 0) {
          lowest[path[depth]] = Math.min(lowest[path[depth]], lowest[state]);
        }
        continue;
      }
      int target = graph.target(state, nextEdge[state]++);
      if (target != StateGraph.OUTSIDE && within.get(target) && component[target] == 0) {
        if (order[target] == 0) {
          path[++depth] = open(target);
        } else {
          lowest[state] = Math.min(lowest[state], order[target]);
        }
      }
    }
  }

  private int open(int state) {
    order[state] = ++visited;
    lowest[state] = visited;
    waiting[waitingCount++] = state;
    return state;
  }

  private void close(int root) {
    int end = waitingCount;
    components++;
    do {
      component[waiting[--waitingCount]] = components;
    } while (waiting[waitingCount] != root);
    if (isFair(waitingCount, end)) {
      IntStream.range(waitingCount, end).forEach(i -> fair.set(waiting[i]));
    }
  }

  /**
   * Under weak fairness a component has a fair cycle exactly if the cycle through all of it is one.
   */
  private boolean isFair(int from, int to) {
    int root = waiting[from];
    if (IntStream.range(0, graph.degree(root))
        .noneMatch(edge -> areTogether(root, graph.target(root, edge)))) {
      return false;
    }
    Set<Integer> starved = pending(root);
    for (int i = from; i < to && !starved.isEmpty(); i++) {
      int state = waiting[i];
      starved.retainAll(pending(state));
      for (int edge = 0; edge < graph.degree(state); edge++) {
        if (areTogether(state, graph.target(state, edge))) {
          starved.removeAll(graph.served(state, edge));
        }
      }
    }
    return starved.isEmpty();
  }

  /** Returns the events of a state that fairness asks for, in the order of its edges. */
  Set<Integer> pending(int state) {
    Set<Integer> events = new LinkedHashSet<>();
    for (int edge = 0; edge < graph.degree(state); edge++) {
      events.add(graph.event(state, edge));
    }
    events.remove(StateGraph.FAULT);
    return events;
  }
}
