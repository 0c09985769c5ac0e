package dev.testlab.internal.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StrongComponentsTest {
  @Test
  void verticesAreTogetherJustIfEachReachesTheOther() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int size = 1 + random.nextInt(12);
      int[][] edges = new int[size][];
      Arrays.setAll(edges, vertex -> random.ints(random.nextInt(3), 0, size).toArray());
      int[] component = new int[size];
      AtomicInteger count = new AtomicInteger();
      StrongComponents search = new StrongComponents(size);
      for (int root = 0; root < size; root++) {
        search.search(
            root,
            vertex -> edges[vertex],
            members -> {
              count.incrementAndGet();
              IntStream.of(members).forEach(member -> component[member] = count.get());
            });
      }
      for (int from = 0; from < size; from++) {
        for (int to = 0; to < size; to++) {
          boolean leads = reached(edges, from, new BitSet()).get(to);
          assertThat(component[from] == component[to])
              .isEqualTo(leads && reached(edges, to, new BitSet()).get(from));
          assertThat(leads && component[to] > component[from]).isFalse();
        }
      }
    }
  }

  @Test
  void aSearchThatThrewCanBeMadeAgain() {
    StrongComponents search = new StrongComponents(2);
    List<int[]> found = new ArrayList<>();
    int[][] firstOnly = {{1}};
    assertThatThrownBy(() -> search.search(0, vertex -> firstOnly[vertex], found::add))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    search.search(1, vertex -> new int[] {1 - vertex}, found::add);
    assertThat(found).containsExactly(new int[] {0, 1});
  }

  private static BitSet reached(int[][] edges, int from, BitSet met) {
    if (!met.get(from)) {
      met.set(from);
      IntStream.of(edges[from]).forEach(next -> reached(edges, next, met));
    }
    return met;
  }
}
