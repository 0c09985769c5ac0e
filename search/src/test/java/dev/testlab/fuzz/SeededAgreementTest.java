package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Seeded search and shrinking, against the naive explorer on random programs. */
class SeededAgreementTest {
  private static Settings runs(int threads, long runs) {
    return new Settings(threads, false, false, true, Long.MAX_VALUE, 60, runs);
  }

  private static Sampling sampling(long seed) {
    return new Sampling(seed % 2 == 0, seed % 4 < 2, seed, 1);
  }

  @Test
  void seededRunsInventNothingAndMissLittle() {
    AtomicInteger violations = new AtomicInteger();
    AtomicInteger found = new AtomicInteger();
    LongStream.range(0, Effort.of(1_200, 1_200))
        .parallel()
        .forEach(
            seed -> {
              ProgramGenerator.Sample sample = ProgramGenerator.extended(seed, 5, 100);
              EngineRun.Report report =
                  new EngineRun(sample.program()).search(sampling(seed), runs(1, 400));
              NaiveExplorer.Report truth = sample.truth();
              assertThat(truth.shortest().keySet())
                  .as("seed %d", seed)
                  .containsAll(report.shortest().keySet());
              assertThat(truth.reached()).as("seed %d", seed).containsAll(report.reached());
              report
                  .views()
                  .forEach((name, views) -> assertThat(truth.views().get(name)).containsAll(views));
              violations.addAndGet(truth.shortest().size());
              found.addAndGet(report.shortest().size());
            });
    assertThat(found.get()).isGreaterThan(200).isGreaterThan(violations.get() * 99 / 100);
  }

  @Test
  void aSeedGivesTheSameRunsOnAnyThreadsAndWhateverTheTableHolds() {
    for (long seed = 0; seed < Effort.of(30, 120); seed++) {
      Program program = ProgramGenerator.extended(seed, 50, 300).program();
      EngineRun warm = new EngineRun(program, true);
      warm.search(sampling(~seed), runs(1, 100));
      assertThat(digest(warm.search(sampling(seed), runs(4, 100)).coverage()))
          .as("seed %d", seed)
          .isEqualTo(
              digest(new EngineRun(program, true).search(sampling(seed), runs(1, 100)).coverage()));
    }
  }

  private static List<Object> digest(Coverage coverage) {
    return List.of(
        coverage.transitions(),
        coverage.depth(),
        coverage.reached(),
        coverage.counterexamples().stream()
            .map(
                run ->
                    List.of(
                        run.seed(),
                        run.steps().stream()
                            .map(move -> move.event.hash + move.next.hash)
                            .toList()))
            .toList());
  }

  @Test
  void aShrunkRunIsRealAndHasNoStepToSpare() {
    int shrunk = 0;
    int shortest = 0;
    for (long seed = 0; seed < Effort.of(250, 1_000); seed++) {
      ProgramGenerator.Sample sample = ProgramGenerator.extended(seed, 20, 200);
      EngineRun engine = new EngineRun(sample.program(), true);
      Semantics semantics = engine.semantics.fork(() -> false);
      for (Counterexample found :
          engine.search(sampling(seed), runs(1, 30)).coverage().counterexamples()) {
        Shrinker.Shrunk result = Shrinker.shrink(found, semantics, 100_000);
        Counterexample run = result.run();
        assertThat(result.end()).as("seed %d", seed).isEqualTo(Shrinker.End.MINIMAL);
        engine.requireReal(run);

        for (int left = 0; left < run.steps().size(); left++) {
          List<Move> rest = new ArrayList<>(run.steps());
          rest.remove(left);
          assertThatThrownBy(
                  () -> engine.requireReal(new Counterexample(run.invariant(), run.starts(), rest)))
              .isInstanceOf(AssertionError.class);
        }
        if (!engine.semantics.definition.hasVirtualTime()
            && !engine.semantics.definition.hasLiveness()) {
          shrunk++;
          shortest += run.steps().size() == sample.truth().shortest().get(run.invariant()) ? 1 : 0;
        }
      }
    }
    assertThat(shortest).isGreaterThan(Effort.of(25, 100)).isGreaterThan(shrunk * 8 / 10);
  }
}
