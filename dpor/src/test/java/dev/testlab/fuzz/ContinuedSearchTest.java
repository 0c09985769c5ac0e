package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.internal.learned.Audit;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Search;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.stateless.StatelessSearch;
import dev.testlab.internal.table.Watch;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search that advances in small slices, with another taking turns, ends as it does in one go. */
class ContinuedSearchTest {
  private static final int PROGRAMS = Boolean.getBoolean("tests.ci") ? 600 : 12;

  @ParameterizedTest
  @ValueSource(strings = {"unreduced", "reduced", "audited", "stateless", "seeded"})
  void slicesChangeNothing(String name) {
    int pauses = 0;
    for (long seed = 0; seed < PROGRAMS; seed++) {
      Program program =
          (seed % 2 == 0
                  ? ProgramGenerator.sample(seed, 5, 200)
                  : ProgramGenerator.extended(seed, 5, 200))
              .program();
      Strategy strategy = strategy(name, seed);
      Settings settings =
          new Settings(1, false, false, seed % 3 > 0, Long.MAX_VALUE, Integer.MAX_VALUE, 20);
      Coverage whole =
          strategy.search(new EngineRun(program).semantics, settings, new Control(Long.MAX_VALUE));

      Semantics semantics = new EngineRun(program).semantics;
      Control control = new Control(Long.MAX_VALUE);
      try (Search search = strategy.begin(semantics, settings, control)) {
        Coverage sliced = search.advance(1 + seed % 7);
        for (; sliced.stop() == Stop.PAUSED; sliced = search.advance(1 + seed % 7)) {
          pauses++;
          new Sampling(false, false, pauses, 1)
              .search(new EngineRun(program).semantics, Settings.within(9, 3, 1), control);
        }
        assertThat(summary(sliced)).as("seed %d", seed).isEqualTo(summary(whole));
      }
    }
    assertThat(pauses).isGreaterThan(PROGRAMS);
  }

  /** A pause can leave each thread in the middle of a chunk, with no chunk waiting. */
  @ParameterizedTest
  @ValueSource(ints = {97, 1_000, 7_919})
  @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void everyThreadGoesOnWhereItPaused(int slice) {
    Model counters =
        setup ->
            IntStream.range(0, 7)
                .forEach(
                    number ->
                        setup.always(
                            "small" + number,
                            setup.node(Address.<String>of("counter" + number), Counter::new),
                            node -> node.count <= 4));
    Semantics semantics = Semantics.of(() -> Definition.of(counters, Map.of()), new Watch());
    Settings settings = new Settings(4, false, false, false, Long.MAX_VALUE, Integer.MAX_VALUE, 1);
    try (Search search =
        UnreducedSearch.STRATEGY.begin(semantics, settings, new Control(Long.MAX_VALUE))) {
      Coverage sliced = search.advance(slice);
      while (sliced.stop() == Stop.PAUSED) {
        sliced = search.advance(slice);
      }
      assertThat(sliced.stop()).isEqualTo(Stop.COMPLETE);
      assertThat(sliced.states()).isEqualTo((long) Math.pow(5, 7));
    }
  }

  static final class Counter implements Node<String> {
    int count;

    @Override
    public void onStart(Context<String> context) {
      context.setTimer("tick");
    }

    @Override
    public void onMessage(String tick, Context<String> context) {
      if (++count < 4) {
        context.setTimer(tick);
      }
    }
  }

  private static Strategy strategy(String name, long seed) {
    Strategy reduced =
        ReducedSearch.of(EnumSet.allOf(Reduction.class), ReductionFuzzer.tuning(seed, Set.of()));
    return switch (name) {
      case "unreduced" -> UnreducedSearch.STRATEGY;
      case "reduced" -> reduced;
      case "audited" -> Audit.of(reduced);
      case "stateless" -> StatelessSearch.STRATEGY;
      default -> new Sampling(seed % 2 == 0, true, seed, 1);
    };
  }

  private static List<Object> summary(Coverage coverage) {
    return List.of(
        coverage.stop(),
        coverage.states(),
        coverage.transitions(),
        coverage.depth(),
        coverage.reached(),
        coverage.means(),
        coverage.counterexamples().stream()
            .map(run -> run.invariant() + " " + run.steps().size())
            .toList());
  }
}
