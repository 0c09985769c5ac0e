package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.fuzz.ProgramGenerator.Sample;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.seeded.AutoSearch;
import dev.testlab.internal.seeded.GuidedRuns;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Guided runs, alone and beside the exhaustive search, against the naive explorer. */
class AutoAgreementTest {
  /** Gives the runs a turn at nearly every offer. */
  private static final AutoSearch.Timing EAGER =
      new AutoSearch.Timing(Duration.ZERO, 1_000, Duration.ZERO);

  private static Sample sample(long seed) {
    return seed % 3 == 0
        ? ProgramGenerator.sample(seed, 5, 200)
        : seed % 3 == 1
            ? ProgramGenerator.extended(seed, 5, 200)
            : ProgramGenerator.followed(seed, 5, 200);
  }

  private static Settings settings(int threads, boolean keepGoing, long runs) {
    return new Settings(threads, false, false, keepGoing, Long.MAX_VALUE, Integer.MAX_VALUE, runs);
  }

  @Test
  void theVerdictAndTheCountsAreThoseOfTheExhaustiveSearch() {
    int foundByARun = 0;
    for (long seed = 0; seed < Effort.of(100, 5_000); seed++) {
      Sample sample = sample(seed);
      Settings settings = settings(1 + (int) (seed % 2), seed % 4 == 0, 4);
      Coverage alone =
          new EngineRun(sample.program()).search(ReducedSearch.auto(), settings).coverage();
      EngineRun.Report shared =
          new EngineRun(sample.program())
              .search(AutoSearch.of(ReducedSearch.auto(), seed, EAGER), settings);
      Set<String> violated = sample.truth().shortest().keySet();
      if (violated.isEmpty() || settings.keepGoing()) {
        assertThat(shared.shortest().keySet()).as("seed %d", seed).isEqualTo(violated);
        assertThat(shared.coverage())
            .as("seed %d", seed)
            .returns(Stop.COMPLETE, Coverage::stop)
            .returns(alone.states(), Coverage::states)
            .returns(alone.transitions(), Coverage::transitions)
            .returns(alone.reached(), Coverage::reached);
      } else {
        assertThat(shared.shortest().keySet()).as("seed %d", seed).hasSize(1).isSubsetOf(violated);
        foundByARun += shared.coverage().counterexamples().get(0).seed().isPresent() ? 1 : 0;
      }
    }
    assertThat(foundByARun).isGreaterThan(5);
  }

  @Test
  void guidedRunsAreRealAndFindNearlyEveryViolation() {
    int violations = 0;
    int found = 0;
    for (long seed = 0; seed < Effort.of(60, 3_000); seed++) {
      Sample sample = sample(seed);
      Set<String> violated = guided(sample, 1, false).keySet();
      assertThat(violated).as("seed %d", seed).isSubsetOf(sample.truth().shortest().keySet());
      violations += sample.truth().shortest().size();
      found += violated.size();
    }
    assertThat(found).isGreaterThan(violations * 9 / 10);
  }

  @Test
  void theFirstSeedDecidesThemWhateverTheThreadsAndTheTurns() {
    for (long seed = 0; seed < Effort.of(30, 300); seed++) {
      Sample sample = sample(seed);
      assertThat(guided(sample, 3, true)).as("seed %d", seed).isEqualTo(guided(sample, 1, false));
    }
  }

  /** Returns the events of each violating run, by property. */
  private static Map<String, List<List<Long>>> guided(
      Sample sample, int threads, boolean isInterrupted) {
    EngineRun engine = new EngineRun(sample.program());
    Settings settings = new Settings(threads, false, false, true, Long.MAX_VALUE, 60, 200);
    Map<String, List<List<Long>>> found = new TreeMap<>();
    try (GuidedRuns runs =
        new GuidedRuns(engine.semantics, 7, settings, new Control(Long.MAX_VALUE))) {
      while (runs.runs() < settings.maxRuns()) {
        for (Counterexample run : runs.advance(() -> isInterrupted)) {
          engine.requireReal(run, runs.semantics());
          found
              .computeIfAbsent(run.invariant(), unused -> new ArrayList<>())
              .add(run.steps().stream().map(move -> move.event.hash).toList());
        }
      }
    }
    return found;
  }
}
