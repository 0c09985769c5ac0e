package dev.testlab.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("ci")
class ShrinkingTest {
  private static final int FAILURES = 100;

  static Stream<Arguments> models() {
    return Stream.of(
        Arguments.of("lock", (Model) LongRunModels::lock),
        Arguments.of("election", (Model) LongRunModels::election),
        Arguments.of("replication", (Model) LongRunModels::replication));
  }

  private static Optional<Counterexample> first(
      Strategy strategy, Semantics semantics, int maxDepth) {
    return strategy
        .search(
            semantics,
            new Settings(1, false, false, false, Long.MAX_VALUE, maxDepth, 1),
            new Control(Long.MAX_VALUE))
        .counterexamples()
        .stream()
        .findFirst();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("models")
  void longRandomFailuresShrinkToNearlyTheShortest(String name, Model model) {
    Semantics semantics = Semantics.of(() -> Definition.of(model, Map.of()), new Watch());
    int shortest =
        first(UnreducedSearch.STRATEGY, semantics, Integer.MAX_VALUE).orElseThrow().steps().size();

    List<Integer> found = new ArrayList<>();
    List<Integer> shrunk = new ArrayList<>();
    Map<Set<String>, Integer> signatures = new HashMap<>();
    for (long seed = 0; shrunk.size() < FAILURES; seed++) {
      Counterexample run =
          first(new Sampling(false, false, seed, 1), semantics, 1_000).orElse(null);
      if (run != null && run.steps().size() >= 200) {
        Counterexample minimal = Shrinker.shrink(run, semantics, 100_000).run();
        found.add(run.steps().size());
        shrunk.add(minimal.steps().size());
        signatures.merge(new StepKinds(semantics).of(minimal), 1, Integer::sum);
      }
    }
    Collections.sort(found);
    Collections.sort(shrunk);
    System.out.printf(
        "%s: shortest %d; median found %d; shrunk median %d, worst %d; %s%n",
        name,
        shortest,
        found.get(FAILURES / 2),
        shrunk.get(FAILURES / 2),
        shrunk.get(FAILURES - 1),
        signatures);
    assertThat(shrunk.get(FAILURES / 2)).isBetween(shortest, shortest * 12 / 10);
    assertThat(signatures).hasSize(1);
  }
}
