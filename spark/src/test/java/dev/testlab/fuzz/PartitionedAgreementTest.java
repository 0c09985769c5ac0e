package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.fuzz.ProgramGenerator.Sample;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Engine;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Storage;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.spark.SimulatedCluster;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The search that runs on Spark against the naive explorer, on seeded random programs. */
class PartitionedAgreementTest {
  @Test
  void programsWithEveryFeatureAgree() {
    LongStream.range(0, Effort.of(120, 5_000))
        .parallel()
        .forEach(PartitionedAgreementTest::assertAgreement);
  }

  private static void assertAgreement(long seed) {
    Sample sample =
        seed % 2 == 0
            ? ProgramGenerator.sample(seed, 5, 200)
            : ProgramGenerator.extended(seed, 5, 200);
    Settings settings =
        new Settings(
            1, false, seed % 3 == 0, true, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    EngineRun.Report local =
        UnreducedAgreementTest.assertAgreement(sample, new EngineRun(sample.program()), 1, false);
    assertThat(facts(partitioned(sample, UnreducedSearch.STRATEGY, settings)))
        .as("seed %d", seed)
        .isEqualTo(facts(local));

    Settings shallow =
        new Settings(1, false, false, true, Long.MAX_VALUE, (int) (seed % 7), Long.MAX_VALUE);
    assertThat(facts(partitioned(sample, UnreducedSearch.STRATEGY, shallow)))
        .as("seed %d", seed)
        .isEqualTo(
            facts(new EngineRun(sample.program()).search(UnreducedSearch.STRATEGY, shallow)));

    Set<Reduction> reductions =
        seed % 4 < 2 ? EnumSet.allOf(Reduction.class) : EnumSet.of(Reduction.STALE, Reduction.DPOR);
    Strategy reduced =
        ReducedSearch.of(
            reductions, new Tuning((int) (seed % 6), 2, (int) (seed / 4 % 2), 200, 20, Set.of()));
    EngineRun.Report report = partitioned(sample, reduced, settings);
    assertThat(
            List.of(
                report.coverage().stop(),
                report.shortest().keySet(),
                report.reached(),
                report.coverage().states()))
        .as("seed %d", seed)
        .containsExactly(
            Stop.COMPLETE,
            sample.truth().shortest().keySet(),
            sample.truth().reached(),
            new EngineRun(sample.program()).search(reduced, settings).coverage().states());
  }

  private static List<Object> facts(EngineRun.Report report) {
    Coverage coverage = report.coverage();
    return List.of(
        coverage.stop(),
        coverage.states(),
        coverage.transitions(),
        coverage.depth(),
        report.shortest(),
        report.reached());
  }

  private static EngineRun.Report partitioned(Sample sample, Strategy strategy, Settings settings) {
    Engine cluster =
        new SimulatedCluster(
            () -> new EngineRun(sample.program()).semantics, sample.program().seed());
    return new EngineRun(sample.program())
        .search(
            (table, given, control) ->
                strategy.begin(
                    table,
                    given,
                    new Control(
                        Long.MAX_VALUE, Set.of(), table.nodes.watch, Storage.NONE, cluster)),
            settings);
  }
}
