package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.replay.Regression;
import dev.testlab.internal.replay.Replay;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.shrink.Shrinker;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Traces of seeded random programs, written, read and replayed. */
class ReplayAgreementTest {
  @ParameterizedTest
  @ValueSource(strings = {"unreduced", "reduced", "seeded"})
  void everyCounterexampleReplays(String search) {
    Strategy strategy =
        switch (search) {
          case "unreduced" -> UnreducedSearch.STRATEGY;
          case "reduced" -> ReducedSearch.auto();
          default -> new Sampling(true, true, 0, 1);
        };
    boolean isSeeded = strategy instanceof Sampling;
    int programs = Effort.of(200, 1_500);
    long replayed =
        LongStream.range(0, programs)
            .parallel()
            .map(
                seed -> {
                  Program program =
                      (seed % 3 == 0
                              ? ProgramGenerator.sample(seed, 5, 200)
                              : ProgramGenerator.extended(seed, 5, 200))
                          .program();
                  EngineRun engine = new EngineRun(program, isSeeded);
                  Settings settings =
                      isSeeded
                          ? new Settings(1, false, false, true, Long.MAX_VALUE, 60, 30)
                          : EngineRun.everything(1, false);
                  List<Counterexample> found =
                      engine.search(strategy, settings).coverage().counterexamples();
                  for (Counterexample run : found) {
                    Traces.assertReplaysThroughJson(
                        engine,
                        isSeeded
                            ? Shrinker.shrink(run, engine.semantics.fork(() -> false), 100_000)
                                .run()
                            : run);
                  }
                  return found.size();
                })
            .sum();
    assertThat(replayed).isGreaterThan(programs / 10);
  }

  /**
   * The trace of one program is checked against a mutant, whose violations the naive explorer
   * knows.
   */
  @Test
  @Tag("ci")
  void theSearchNearATraceAgreesWithTheTruthOfAChangedProgram() {
    Map<Replay.Status, Integer> counts = new TreeMap<>();
    for (long seed = 0; seed < 1_500; seed++) {
      Program program = ProgramGenerator.extended(seed, 10, 100).program();
      Program mutant = program.mutated((int) (seed % program.roles().size()));
      NaiveExplorer.Report truth = new NaiveExplorer(mutant).explore(200);
      EngineRun engine = new EngineRun(program);
      for (Counterexample run :
          truth == null
              ? List.<Counterexample>of()
              : engine
                  .search(UnreducedSearch.STRATEGY, EngineRun.everything(1, false))
                  .coverage()
                  .counterexamples()) {
        Replay replay =
            Regression.check(
                new EngineRun(mutant).semantics,
                Traces.traceOf(engine, run),
                new Control(Long.MAX_VALUE));
        counts.merge(replay.status(), 1, Integer::sum);
        if (replay.status() == Replay.Status.REPRODUCED) {
          assertThat(truth.shortest()).as("seed %d", seed).containsKey(run.invariant());
        } else if (replay.status() == Replay.Status.FIXED) {
          assertThat(truth.shortest()).as("seed %d", seed).doesNotContainKey(run.invariant());
        }
      }
    }
    assertThat(List.of(counts.get(Replay.Status.REPRODUCED), counts.get(Replay.Status.FIXED)))
        .allMatch(count -> count > 10);
  }
}
