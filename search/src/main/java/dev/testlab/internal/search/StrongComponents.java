package dev.testlab.internal.search;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Finds the strongly connected components of a graph, by Tarjan's algorithm without recursion. It
 * remembers the vertices that it has placed, so it can be asked about one root after another.
 */
public final class StrongComponents {
  private static final int PLACED = Integer.MAX_VALUE;

  /** By vertex: 0 until it is visited, then the order of its visit, and at last {@link #PLACED}. */
  private final int[] order;

  private static final class Visit {
    final int vertex;
    final int[] successors;
    int next;
    int lowest;

    Visit(int vertex, int order, int[] successors) {
      this.vertex = vertex;
      this.lowest = order;
      this.successors = successors;
    }
  }

  public StrongComponents(int vertices) {
    order = new int[vertices];
  }

  /**
   * Passes on the vertices of each new component that {@code root} reaches, after all components
   * that it leads to. {@code successors} is asked once about each vertex.
   */
  public void search(int root, IntFunction<int[]> successors, Consumer<int[]> found) {
    Deque<Visit> path = new ArrayDeque<>();
    Deque<Visit> waiting = new ArrayDeque<>();
    try {
      for (int vertex = root; order[root] != PLACED; ) {
        if (vertex >= 0) {
          path.push(new Visit(vertex, waiting.size() + 1, successors.apply(vertex)));
          waiting.push(path.element());
          order[vertex] = waiting.size();
        }
        vertex = nextUnvisited(path.element());
        if (vertex < 0) {
          leave(path, waiting, found);
        }
      }
    } finally {
      // Only a search that threw leaves any, and the next must visit them again.
      waiting.forEach(visit -> order[visit.vertex] = 0);
    }
  }

  private int nextUnvisited(Visit visit) {
    while (visit.next < visit.successors.length) {
      int successor = visit.successors[visit.next++];
      if (order[successor] == 0) {
        return successor;
      }
      visit.lowest = Math.min(visit.lowest, order[successor]);
    }
    return -1;
  }

  private void leave(Deque<Visit> path, Deque<Visit> waiting, Consumer<int[]> found) {
    Visit visit = path.pop();
    if (visit.lowest < order[visit.vertex]) {
      path.element().lowest = Math.min(path.element().lowest, visit.lowest);
      return;
    }
    int[] members = new int[waiting.size() - order[visit.vertex] + 1];
    for (int i = 0; i < members.length; i++) {
      members[i] = waiting.pop().vertex;
      order[members[i]] = PLACED;
    }
    found.accept(members);
  }
}
