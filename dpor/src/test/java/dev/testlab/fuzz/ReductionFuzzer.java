package dev.testlab.fuzz;

import static dev.testlab.internal.learned.Reduction.DPOR;
import static dev.testlab.internal.learned.Reduction.IDLE;
import static dev.testlab.internal.learned.Reduction.STALE;
import static dev.testlab.internal.learned.Reduction.SYMMETRY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.fuzz.ProgramGenerator.Sample;
import dev.testlab.internal.learned.Condition;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.liveness.LivenessSearch;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.stateless.StatelessSearch;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Holds every reduction to the naive explorer on one program. Verdicts are compared directly. The
 * views reached, those of end states among them, are compared with the unreduced search's, which
 * are first compared with the naive explorer's.
 */
final class ReductionFuzzer {
  /** Even a small graph can have very many executions. */
  private static final int MAX_RUNS = 5_000;

  private final Sample sample;
  private final EngineRun engine;
  private final EngineRun.Report unreduced;

  ReductionFuzzer(Sample sample) {
    this.sample = sample;
    this.engine = new EngineRun(sample.program());
    this.unreduced = UnreducedAgreementTest.assertAgreement(sample, engine, 1, false);
  }

  /** Which of the {@link ProgramGenerator}'s programs a seed stands for. */
  enum Family {
    PLAIN,
    EXTENDED,
    FOLLOWED;

    /** Most are small: a reduction's faults show in few states, and many programs find more. */
    ReductionFuzzer of(long seed) {
      int most = seed % 16 == 0 ? 400 : 60;
      return new ReductionFuzzer(
          switch (this) {
            case PLAIN -> ProgramGenerator.sample(seed, 5, most);
            case EXTENDED -> ProgramGenerator.extended(seed, 5, most);
            case FOLLOWED -> ProgramGenerator.followed(seed, 5, most);
          });
    }
  }

  boolean mayCycle() {
    return sample.program().mayCycle();
  }

  /**
   * Varies with the seed, so that small programs too see many rounds, walks and capped closures.
   */
  Tuning tuning(Set<Condition> switchedOff) {
    return tuning(sample.program().seed(), switchedOff);
  }

  static Tuning tuning(long seed, Set<Condition> switchedOff) {
    SplittableRandom random = new SplittableRandom(~seed);
    boolean isCapped = random.nextInt(5) == 0;
    return new Tuning(
        List.of(0, 5, 1_000).get(random.nextInt(3)),
        2 * random.nextInt(2),
        random.nextInt(2),
        isCapped ? random.nextInt(3) : 200,
        isCapped ? 0 : 20,
        switchedOff);
  }

  static Tuning stingy(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return new Tuning(
        random.nextInt(4),
        2,
        1,
        200,
        20,
        random.nextInt(2) == 0 ? random.nextInt(10) : 10_000,
        random.nextInt(10),
        Set.of());
  }

  /** Checks each reduction alone, and all together. */
  void assertReductionsAgree(Set<Condition> switchedOff) {
    List<Set<Reduction>> choices =
        new ArrayList<>(
            List.of(
                EnumSet.of(IDLE),
                EnumSet.of(STALE),
                EnumSet.of(DPOR),
                EnumSet.of(IDLE, STALE, DPOR)));
    if (!sample.program().group().isEmpty()) {
      choices.addAll(List.of(EnumSet.of(SYMMETRY), EnumSet.allOf(Reduction.class)));
    }
    for (Set<Reduction> reductions : choices) {
      search(reductions, ReducedSearch.of(reductions, tuning(switchedOff)), 1);
    }
  }

  Coverage search(Object label, Strategy strategy, int threads) {
    EngineRun.Report report = engine.search(strategy, EngineRun.everything(threads, false));
    assertAgrees(label, report);
    return report.coverage();
  }

  /** Returns whether the search finished. It need not on a program that has a cycle. */
  boolean assertStatelessAgrees() {
    if (sample.program().mayCycle() && sample.program().seed() % 4 != 1) {
      return false;
    }
    EngineRun.Report report =
        engine.search(
            LivenessSearch.before(StatelessSearch.STRATEGY),
            new Settings(
                1,
                false,
                false,
                true,
                Long.MAX_VALUE,
                Integer.MAX_VALUE,
                sample.program().mayCycle() ? 20 : MAX_RUNS));
    if (report.coverage().stop() == Stop.RUNS
        || (report.coverage().stop() == Stop.ENDLESS && sample.program().mayCycle())) {
      assertThat(unreduced.viewLog())
          .as("seed %d", sample.program().seed())
          .containsAll(report.viewLog());
      return false;
    }
    assertAgrees("stateless", report);
    assertThat(report.coverage().means().notes())
        .as("runs begun in vain, at seed %d", sample.program().seed())
        .isEmpty();
    return true;
  }

  private void assertAgrees(Object label, EngineRun.Report report) {
    List<Object> actual =
        List.of(
            report.coverage().stop(),
            report.shortest().keySet(),
            report.reached(),
            report.viewLog());
    List<Object> expected =
        List.of(
            Stop.COMPLETE,
            sample.truth().shortest().keySet(),
            sample.truth().reached(),
            unreduced.viewLog());
    if (!actual.equals(expected)) {
      throw new AssertionError(
          label + " at seed " + sample.program().seed() + " gave " + actual + ", not " + expected);
    }
  }
}
