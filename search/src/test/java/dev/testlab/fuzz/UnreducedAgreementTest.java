package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.fuzz.ProgramGenerator.Sample;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Move;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The unreduced search against the naive explorer, on seeded random programs. */
class UnreducedAgreementTest {
  @Test
  void statesVerdictsAndShortestCounterexamplesAgree() {
    LongStream.range(0, Effort.of(500, 2_000))
        .parallel()
        .forEach(seed -> assertAgreement(ProgramGenerator.sample(seed, 2, 600), 1, seed % 4 == 0));
  }

  @Test
  void theyAgreeWithEveryFeature() {
    LongStream.range(0, Effort.of(500, 1_500))
        .parallel()
        .forEach(
            seed -> {
              Sample sample = ProgramGenerator.extended(seed, 5, 400);
              EngineRun engine = new EngineRun(sample.program());
              assertAgreement(sample, engine, 1, seed % 4 == 0);
            });
  }

  @Test
  void theyAgreeOnAssumptionsAndLiveness() {
    LongStream.range(0, Effort.of(300, 5_000))
        .parallel()
        .forEach(
            seed -> assertAgreement(ProgramGenerator.followed(seed, 5, 400), 1, seed % 4 == 0));
  }

  @Test
  @Tag("ci")
  void theyAgreeOnProgramsLargeEnoughForManyThreads() {
    for (long seed = 0; seed < Effort.of(2, 12); seed++) {
      Sample sample = ProgramGenerator.sample(seed, 8_000, 30_000);
      assertAgreement(sample, 2, false);
      assertAgreement(sample, 8, false);
      assertAgreement(sample, 3, true);
    }
  }

  private static void assertAgreement(Sample sample, int threads, boolean exact) {
    assertAgreement(sample, new EngineRun(sample.program()), threads, exact);
  }

  static EngineRun.Report assertAgreement(
      Sample sample, EngineRun engine, int threads, boolean exact) {
    EngineRun.Report report =
        engine.search(UnreducedSearch.STRATEGY, EngineRun.everything(threads, exact));
    NaiveExplorer.Report truth = sample.truth();
    // The engine keeps one state for all the histories that have the same future.
    boolean merges = sample.program().features().history();
    if (sample.program().features().timerLimit() > 0) {
      // Properties are also asked about the states past the limit.
      report.views().forEach((name, views) -> views.retainAll(truth.views().get(name)));
    }
    assertThat(
            List.of(
                report.coverage().stop(),
                report.coverage().states(),
                report.coverage().transitions(),
                report.shortest(),
                report.reached(),
                report.views()))
        .as("seed %d", sample.program().seed())
        .isEqualTo(
            List.of(
                Stop.COMPLETE,
                merges
                    ? Math.min(truth.states(), report.coverage().states())
                    : (long) truth.states(),
                merges
                    ? Math.min(truth.transitions(), report.coverage().transitions())
                    : truth.transitions(),
                truth.shortest(),
                truth.reached(),
                engine.ofSeveralNodes(truth.views())));
    return report;
  }

  @Test
  void theFirstViolationIsAShortestOne() {
    int violated = 0;
    for (long seed = 10_000; seed < 10_000 + Effort.of(375, 1_500); seed++) {
      Sample sample = ProgramGenerator.sample(seed, 2, 300);
      EngineRun engine = new EngineRun(sample.program());
      List<Counterexample> found =
          engine
              .search(
                  UnreducedSearch.STRATEGY,
                  new Settings(
                      1, false, false, false, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE))
              .coverage()
              .counterexamples();
      assertThat(found.stream().map(run -> run.steps().size()).toList())
          .as("seed %d", seed)
          .isEqualTo(sample.truth().shortest().values().stream().sorted().limit(1).toList());
      violated += found.size();
    }
    assertThat(violated).isGreaterThan(Effort.of(50, 200));
  }

  @Test
  void aBoundedSearchIsCompleteOnlyIfTheBoundCutNothingOff() {
    for (long seed = 20_000; seed < 20_000 + Effort.of(200, 600); seed++) {
      Sample sample = ProgramGenerator.sample(seed, 2, 300);
      NaiveExplorer.Report truth = sample.truth();
      EngineRun engine = new EngineRun(sample.program());
      int deepest = truth.statesByDepth().size() - 1;
      int bound = Math.max(0, deepest - (int) (seed % 4) + 1);
      EngineRun.Report shallow =
          engine.search(
              UnreducedSearch.STRATEGY,
              new Settings(1, false, false, true, Long.MAX_VALUE, bound, Long.MAX_VALUE));
      Map<String, Integer> within = new TreeMap<>(truth.shortest());
      within.values().removeIf(steps -> steps > bound);
      assertThat(shallow.shortest()).as("seed %d", seed).isEqualTo(within);
      assertThat(shallow.coverage().states())
          .isEqualTo(
              truth.statesByDepth().stream().limit(bound + 1L).mapToInt(count -> count).sum());
      if (bound != deepest || !truth.shortest().containsKey(NaiveExplorer.THROWS)) {
        assertThat(shallow.coverage().stop())
            .as("seed %d", seed)
            .isEqualTo(bound < deepest ? Stop.DEPTH : Stop.COMPLETE);
      } else if (!within.containsKey(NaiveExplorer.THROWS)) {
        assertThat(shallow.coverage().stop()).as("seed %d", seed).isEqualTo(Stop.DEPTH);
      }

      long maxStates = Math.max(1, truth.states() - seed % 3);
      Coverage few =
          engine
              .search(
                  UnreducedSearch.STRATEGY,
                  new Settings(1, false, false, true, maxStates, Integer.MAX_VALUE, Long.MAX_VALUE))
              .coverage();
      assertThat(List.of(few.states(), few.stop()))
          .as("seed %d", seed)
          .containsExactly(maxStates, maxStates < truth.states() ? Stop.STATES : Stop.COMPLETE);
    }
  }

  @Test
  @Tag("ci")
  void theGeneratorUsesEveryFeatureOften() {
    Map<String, Integer> counts = new TreeMap<>();
    for (long seed = 0; seed < 3_000; seed++) {
      Sample sample = ProgramGenerator.extended(seed, 5, 60);
      EngineRun engine = new EngineRun(sample.program());
      Coverage coverage =
          engine.search(UnreducedSearch.STRATEGY, EngineRun.everything(1, false)).coverage();
      Set<String> features = new HashSet<>();
      for (Counterexample run : coverage.counterexamples()) {
        features.add(
            run.invariant().equals(Features.LINEARIZABLE)
                ? "not linearizable"
                : isLasso(engine, run) ? "lasso" : "violated");
      }
      features.add(sample.program().features().opaque() < 0 ? "copied" : "opaque");
      for (int id = 0; id < engine.semantics.parts.localCount(); id++) {
        engine
            .semantics
            .parts
            .local(id)
            .knownSteps()
            .forEach(first -> addFeatures(first, features));
      }
      features.add(
          sample.program().net().fifo()
              ? "fifo"
              : sample.program().net().keepsAll() ? "set" : "unordered");
      features.add(sample.program().group().isEmpty() ? "asymmetric" : "symmetric");
      features.add(sample.truth().shortest().isEmpty() ? "holds" : "violated");
      sample.program().checks().forEach(check -> features.add(check.kind().name()));
      features.forEach(feature -> counts.merge(feature, 1, Integer::sum));
    }
    assertThat(counts)
        .containsOnlyKeys(
            "start",
            "deliver",
            "deliver-and-keep",
            "drop",
            "timer",
            "restart",
            "interrupted",
            "throws",
            "choice",
            "idle",
            "fifo",
            "set",
            "unordered",
            "symmetric",
            "asymmetric",
            "holds",
            "violated",
            "ALWAYS",
            "SOMETIMES",
            "AT_END",
            "EVENTUALLY",
            "LEADS_TO",
            "crash",
            "recover",
            "partition",
            "heal",
            "cut",
            "not linearizable",
            "lasso",
            "copied",
            "opaque");
    assertThat(counts)
        .allSatisfy((feature, count) -> assertThat(count).as(feature).isGreaterThanOrEqualTo(15));
  }

  private static void addFeatures(Move first, Set<String> features) {
    for (Move move = first; move != null; move = move.sibling) {
      features.add(Action.of(move).word);
      if (move.interrupted || move.thrown != null) {
        features.add(move.interrupted ? "interrupted" : "throws");
      } else if (move.fault == Move.Fault.NONE
          && (move != first || (move.next == move.from && move.sends.length == 0))) {
        features.add(move != first ? "choice" : "idle");
      }
    }
  }

  private static boolean isLasso(EngineRun engine, Counterexample run) {
    Semantics semantics = engine.semantics.fork(() -> false);
    int[] state = semantics.initial(run.starts());
    for (Move move : run.steps()) {
      state = semantics.successor(state, move);
    }
    return new Goal(semantics, run.invariant()).isLiveness() && !semantics.isEnd(state, 0);
  }
}
