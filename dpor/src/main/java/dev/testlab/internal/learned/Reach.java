package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Gives each vertex of a graph the union of some bits over all that it reaches. It works on demand,
 * by Tarjan's algorithm, and the vertices of one component share one bitset. Threads share it; an
 * answer that is known takes no lock.
 */
final class Reach {
  /** The graph, asked once about each vertex. */
  interface Graph {
    /** Adds the vertex's own bits to {@code bits}, and returns its successors. */
    int[] visit(int vertex, long[] bits, Prober prober);
  }

  private final AtomicReferenceArray<long @Nullable []> unions;
  private final int words;
  private final Graph graph;

  private static final class Visit {
    final int vertex;
    final int order;
    final long[] bits;
    final int[] successors;
    int next;
    int lowest;

    Visit(int vertex, int order, long[] bits, int[] successors) {
      this.vertex = vertex;
      this.order = order;
      this.bits = bits;
      this.successors = successors;
      this.lowest = order;
    }
  }

  Reach(int vertices, int words, Graph graph) {
    this.unions = new AtomicReferenceArray<>(vertices);
    this.words = words;
    this.graph = graph;
  }

  /** Two vertices get the same array exactly if each reaches the other. Do not change it. */
  long[] of(int vertex, Prober prober) {
    long[] union = unions.get(vertex);
    return union != null ? union : solve(vertex, prober);
  }

  private synchronized long[] solve(int root, Prober prober) {
    Map<Integer, Visit> unfinished = new HashMap<>();
    Deque<Visit> path = new ArrayDeque<>();
    Deque<Visit> waiting = new ArrayDeque<>();
    int order = 0;
    for (int vertex = root; unions.get(root) == null; ) {
      if (vertex >= 0) {
        long[] bits = new long[words];
        path.push(new Visit(vertex, order++, bits, graph.visit(vertex, bits, prober)));
        waiting.push(path.element());
        unfinished.put(vertex, path.element());
      }
      vertex = advance(path.element(), unfinished);
      if (vertex < 0) {
        finish(path.pop(), waiting);
      }
    }
    return requireNonNull(unions.get(root));
  }

  /** Takes in the successors that have been visited, and returns the first that has not, or -1. */
  private int advance(Visit visit, Map<Integer, Visit> unfinished) {
    for (; visit.next < visit.successors.length; visit.next++) {
      int successor = visit.successors[visit.next];
      long[] union = unions.get(successor);
      if (union != null) {
        Bits.addAll(visit.bits, union);
        continue;
      }
      Visit open = unfinished.get(successor);
      if (open == null) {
        return successor;
      }
      visit.lowest = Math.min(visit.lowest, open.lowest);
    }
    return -1;
  }

  private void finish(Visit visit, Deque<Visit> waiting) {
    if (visit.lowest < visit.order) {
      return;
    }
    List<Visit> component = new ArrayList<>();
    while (!waiting.isEmpty() && waiting.element().order >= visit.order) {
      Bits.addAll(visit.bits, waiting.element().bits);
      component.add(waiting.pop());
    }
    for (Visit member : component) {
      unions.set(member.vertex, visit.bits);
    }
  }
}
