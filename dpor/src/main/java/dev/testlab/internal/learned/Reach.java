package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.search.StrongComponents;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Gives each vertex of a graph the union of some bits over all that it reaches. It works on demand,
 * and the vertices of one component share one bitset. Threads share it; an answer that is known
 * takes no lock.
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
  private final StrongComponents components;

  Reach(int vertices, int words, Graph graph) {
    this.unions = new AtomicReferenceArray<>(vertices);
    this.words = words;
    this.graph = graph;
    this.components = new StrongComponents(vertices);
  }

  /** Two vertices get the same array exactly if each reaches the other. Do not change it. */
  long[] of(int vertex, Prober prober) {
    long[] union = unions.get(vertex);
    return union != null ? union : solve(vertex, prober);
  }

  private synchronized long[] solve(int root, Prober prober) {
    Map<Integer, Map.Entry<long[], int[]>> visited = new HashMap<>();
    components.search(
        root,
        vertex -> {
          prober.pause();
          long[] bits = new long[words];
          int[] successors = graph.visit(vertex, bits, prober);
          visited.put(vertex, Map.entry(bits, successors));
          return successors;
        },
        members -> unite(members, visited));
    return requireNonNull(unions.get(root));
  }

  /** {@code visited} has each member's own bits and its successors. */
  private void unite(int[] members, Map<Integer, Map.Entry<long[], int[]>> visited) {
    long[] union = new long[words];
    for (int member : members) {
      Map.Entry<long[], int[]> visit = requireNonNull(visited.remove(member));
      Bits.addAll(union, visit.getKey());
      for (int successor : visit.getValue()) {
        Bits.addAll(union, Objects.requireNonNullElse(unions.get(successor), union));
      }
    }
    for (int member : members) {
      unions.set(member, union);
    }
  }
}
