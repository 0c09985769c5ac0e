package dev.testlab.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.explain.Phrase;
import dev.testlab.internal.explain.Why;
import dev.testlab.internal.explain.WhySearch;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.replay.Replayer;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** On random programs, a why's passing run parts from the failing one where and how it says. */
class WhyAgreementTest {
  @Test
  void thePassingRunDiffersAsTheSentenceSays() {
    Map<String, Integer> sorts = new TreeMap<>();
    for (long seed = 0; seed < Effort.of(800, 20_000); seed++) {
      EngineRun engine = new EngineRun(ProgramGenerator.extended(seed, 10, 100).program());
      for (Counterexample run :
          engine
              .search(UnreducedSearch.STRATEGY, EngineRun.everything(1, false))
              .coverage()
              .counterexamples()) {
        Trace failing = Traces.traceOf(engine, run);
        Semantics semantics = engine.semantics.fork(() -> false);
        Replayer replayer = new Replayer(semantics, failing);
        Why why = WhySearch.find(semantics, replayer, replayer.replay());
        if (why != null) {
          sorts.merge(checked(failing, why, "seed " + seed + ": " + why.change()), 1, Integer::sum);
        }
      }
    }
    assertThat(sorts).containsKeys("choice", "fault", "order");
  }

  /** Returns the sort of change. */
  private static String checked(Trace failing, Why why, String label) {
    assertThat(why.passing().steps().subList(0, why.step()))
        .as(label)
        .isEqualTo(failing.steps().subList(0, why.step()));
    Enum<?> sort = sortOf(why.change());
    if (sort == Phrase.WITHOUT_STEP) {
      return "step";
    }
    TraceStep.Cause was = failing.steps().get(why.step()).cause();
    TraceStep.Cause now = why.passing().steps().get(why.step()).cause();
    if (sort == Phrase.OTHER_CHOICE) {
      assertThat(now.choices()).as(label).isNotEqualTo(was.choices());
      assertThat(now)
          .as(label)
          .returns(was.action(), TraceStep.Cause::action)
          .returns(was.restart(), TraceStep.Cause::restart);
      return "choice";
    } else if (sort == Phrase.NO_FAULT) {
      assertThat(now.restart()).as(label).isNull();
      int shared = Math.min(was.choices().size(), now.choices().size());
      assertThat(now.choices().subList(0, shared))
          .as(label)
          .isEqualTo(was.choices().subList(0, shared));
      return "fault";
    }
    assertThat(now).as(label).isNotEqualTo(was);
    return sort == Phrase.GETS_WHAT_IS_LOST ? "loss" : "order";
  }

  private static Enum<?> sortOf(Statement change) {
    return List.of(Phrase.PASSES, Phrase.PASSES_FOR_A_WHILE, Phrase.CHOOSING)
            .contains(change.kind())
        ? sortOf((Statement) change.facts().get(0))
        : change.kind();
  }
}
