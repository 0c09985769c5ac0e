package dev.testlab.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import dev.testlab.View;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssumeTest extends ExplorerTestBase {
  /** Counts for ever. */
  private static NodeRef<Script> counter(Setup setup) {
    return Script.node(
        setup,
        Script.A,
        Script.arms("tick"),
        (self, timer, context) -> {
          self.count++;
          context.setTimer(timer);
        });
  }

  private static Model bounded(int bound, BiConsumer<Setup, View<Integer>> properties) {
    return setup -> {
      View<Integer> count = counter(setup).map(node -> node.count);
      setup.assume(count, value -> value <= bound);
      properties.accept(setup, count);
    };
  }

  private static Model staysBelow(int limit, int bound) {
    return bounded(bound, (setup, count) -> setup.always("small", count, value -> value < limit));
  }

  @Test
  void aStateOutsideIsNotCountedAndTheResultNamesTheBound() {
    Result result = assertVerifiedEverywhere(staysBelow(5, 3));
    assertThat(result.states()).isEqualTo(4);
    assertThat(result.message())
        .containsPattern("within the bound of assume \\(at AssumeTest.java:\\d+\\)");
  }

  @Test
  void theFirstStateOutsideIsStillChecked() {
    assertViolatedEverywhere(staysBelow(4, 3), "small", 4);
  }

  @Test
  void aCutRunIsNoEndAndNoCycle() {
    assertThat(
            assertVerified(
                    bounded(
                        3, (setup, count) -> setup.eventually("large", count, value -> value > 9)))
                .toString())
        .contains("large held in no state within the bound");
    Result result =
        explore(bounded(3, (setup, count) -> setup.atEnd("never", count, value -> false)));
    assertThat(result.unreached()).containsExactly("never");
  }

  /** That another counter can leave the bound is no reason to think that the work gets done. */
  @Test
  void leavingTheBoundPastTheLimitOnTimersExcusesNothing() {
    Model model =
        setup -> {
          setup.limitTimers(2);
          NodeRef<Script> clock =
              Script.node(
                  setup,
                  Script.A,
                  Script.arms("tick"),
                  (self, timer, context) -> {
                    if (++self.count < 6) {
                      context.setTimer(timer);
                    }
                  });
          setup.assume(clock, node -> node.count <= 3);
          setup.eventually(
              "done",
              Script.node(setup, Script.B, Script.QUIET, Script.COUNT),
              node -> node.count > 0);
        };
    assertViolated(model, "done", 2);
  }

  @Test
  void aSometimesMustHoldInside() {
    Result result =
        explore(bounded(3, (setup, count) -> setup.sometimes("four", count, value -> value == 4)));
    assertThat(result.unreached()).containsExactly("four");
  }

  @Test
  void aBoundThatLeavesNothingToCheckIsAnError() {
    assertError(staysBelow(5, -1), "is false in every initial state");
    assertRefused(bounded(3, (setup, count) -> {}), "the model has no property");
  }

  @Test
  void anAssumptionThatThrowsIsAViolation() {
    assertViolated(
        bounded(
            3,
            (setup, count) -> {
              setup.always("fine", count, value -> true);
              setup.assume(count, value -> 1 / (2 - value) >= 0);
            }),
        "assumption 2",
        2);
  }

  @Test
  void aBoundDoesNotMendARecordedFailure() {
    Path trace = explore(staysBelow(6, 9)).failures().get(0).trace().orElseThrow();
    ReplayResult replay = Testlab.replay(trace, staysBelow(6, 2), options());
    assertThat(replay.status()).isEqualTo(ReplayResult.Status.STALE);
    assertThat(replay.message()).contains("outside the bound of assume");
  }

  /** The search keeps one of two mirror images, and that may be the one outside. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anAssumptionThatTellsSymmetricNodesApartIsAnError(int odd) {
    Model model =
        setup -> {
          List<NodeRef<Script>> twins =
              Stream.of(Script.A, Script.B)
                  .map(address -> Script.node(setup, address, Script.arms("go"), Script.COUNT))
                  .toList();
          setup.symmetric(twins);
          setup.assume(twins.get(odd), node -> node.count == 0);
          setup.always("fine", View.all(twins), all -> true);
        };
    Result result = Testlab.explore(model, Options.defaults().out(out));
    assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
    assertThat(result.message()).contains("tells the nodes declared symmetric apart");
  }
}
