package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.fuzz.ProgramGenerator.Sample;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.stateless.StatelessSearch;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every reduction, and the stateless search, against the naive explorer on seeded random programs.
 */
class ReducedAgreementTest {
  private static final int QUICK_PROGRAMS = Effort.of(500, 2_000);

  private static void fuzz(long from, long to, ReductionFuzzer.Family family) {
    AtomicInteger acyclicButCut = new AtomicInteger();
    long statelessFinished =
        LongStream.range(from, to)
            .parallel()
            .filter(
                seed -> {
                  ReductionFuzzer fuzzer = family.of(seed);
                  fuzzer.assertReductionsAgree(Set.of());
                  boolean finished = fuzzer.assertStatelessAgrees();
                  acyclicButCut.addAndGet(finished || fuzzer.mayCycle() ? 0 : 1);
                  return finished;
                })
            .count();
    System.out.printf(
        "%d programs agree; stateless finished on %d, and met its budget on %d acyclic ones%n",
        to - from, statelessFinished, acyclicButCut.get());
    assertThat(statelessFinished).isGreaterThan((to - from) / 2);
  }

  @ParameterizedTest
  @EnumSource(ReductionFuzzer.Family.class)
  void theFirstPrograms(ReductionFuzzer.Family family) {
    fuzz(0, QUICK_PROGRAMS, family);
  }

  /** With allowances so small that these programs too get trials and reviews. */
  @Test
  void droppingReductionsChangesNoVerdict() {
    Set<Enum<?>> reasons = ConcurrentHashMap.newKeySet();
    LongStream.range(0, Effort.of(300, 20_000))
        .parallel()
        .forEach(
            seed ->
                List.of(ReductionFuzzer.Family.values())
                    .get((int) (seed % 3))
                    .of(seed)
                    .search("auto", ReducedSearch.auto(ReductionFuzzer.stingy(seed)), 1)
                    .means()
                    .notes()
                    .stream()
                    .filter(note -> note.kind() == Note.LEFT_OUT)
                    .forEach(note -> reasons.add(((Statement) note.facts().get(1)).kind())));
    assertThat(reasons).contains(Note.FINISHED_WITHOUT, Note.SAVES_TOO_LITTLE);
  }

  @Test
  @Tag("long")
  void aMillionProgramsWithEveryFeature() {
    for (long from = 0; from < 1_000_000; from += 50_000) {
      fuzz(from, from + 50_000, ReductionFuzzer.Family.EXTENDED);
    }
  }

  @Test
  @Tag("long")
  void aMillionPlainPrograms() {
    for (long from = 0; from < 1_000_000; from += 50_000) {
      fuzz(from, from + 50_000, ReductionFuzzer.Family.PLAIN);
    }
  }

  @Test
  @Tag("long")
  void manyProgramsWithAssumptionsAndLiveness() {
    fuzz(0, 200_000, ReductionFuzzer.Family.FOLLOWED);
  }

  @Test
  @Tag("ci")
  void countsDoNotDependOnTheThreads() {
    for (long seed = 100; seed < 108; seed++) {
      Sample sample = ProgramGenerator.sample(seed, 10_000, 30_000);
      for (Set<Reduction> reductions :
          List.of(
              EnumSet.of(Reduction.DPOR),
              EnumSet.of(Reduction.SYMMETRY, Reduction.STALE),
              EnumSet.allOf(Reduction.class))) {
        ReductionFuzzer fuzzer = new ReductionFuzzer(sample);
        assertThat(
                IntStream.of(4, 1)
                    .mapToObj(
                        threads ->
                            fuzzer
                                .search(
                                    reductions,
                                    ReducedSearch.of(reductions, Tuning.DEFAULT),
                                    threads)
                                .states())
                    .distinct())
            .as("seed %d", seed)
            .hasSize(1);
      }
    }
  }

  @Test
  void aDepthBoundHidesNoViolationWithinIt() {
    for (long seed = 0; seed < Effort.of(250, 1_000); seed++) {
      Sample sample = ProgramGenerator.sample(seed, 5, 60);
      int bound = 1 + (int) (seed % 4);
      Set<String> within =
          sample.truth().shortest().entrySet().stream()
              .filter(entry -> entry.getValue() <= bound)
              .map(Map.Entry::getKey)
              .collect(Collectors.toSet());
      for (Strategy strategy : List.of(ReducedSearch.auto(), StatelessSearch.STRATEGY)) {
        EngineRun.Report report =
            new EngineRun(sample.program())
                .search(
                    strategy,
                    new Settings(1, false, false, true, Long.MAX_VALUE, bound, Long.MAX_VALUE));
        assertThat(report.shortest().keySet())
            .as("seed %d", seed)
            .containsAll(
                report.coverage().stop() == Stop.COMPLETE
                    ? sample.truth().shortest().keySet()
                    : within);
      }
    }
  }
}
