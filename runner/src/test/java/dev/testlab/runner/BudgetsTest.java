package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.Model;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A search that is cut short says so. */
class BudgetsTest extends ExplorerTestBase {
  private static final Script.Handler COUNT_FOR_EVER =
      (self, message, context) -> {
        self.count++;
        context.setTimer(message);
      };

  private static final Model ENDLESS = alone(arms("tick"), COUNT_FOR_EVER, node -> true);

  private static void assertIncomplete(Result result, String... parts) {
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(result.message()).contains(parts);
  }

  @Test
  void aBugOneStepPastTheDepthBoundIsNeitherAPassNorAnEnd() {
    Model model =
        setup -> {
          var a = Script.node(setup, A, arms("tick"), COUNT_FOR_EVER);
          setup.always("small", a, node -> node.count <= 100);
          setup.atEnd("no_deadlock", a, node -> false);
          setup.sometimes("unreached", a, node -> false);
        };
    assertIncomplete(
        Testlab.explore(model, options().maxDepth(100)),
        "--max-depth",
        "no violation within 100 steps");
    assertThat(Testlab.explore(model, options().maxDepth(101)).failures())
        .singleElement()
        .extracting(Failure::steps)
        .isEqualTo(101);
  }

  @Test
  void states() {
    Result result = Testlab.explore(ENDLESS, options().maxStates(500));
    assertIncomplete(result, "--max-states");
    assertThat(result.states()).isEqualTo(500);
  }

  @Test
  void time() {
    assertIncomplete(
        Testlab.explore(ENDLESS, options().maxTime(Duration.ofMillis(100))), "--max-time");
  }

  @Test
  void memoryThatNoSpillingCanSave() {
    assertIncomplete(Testlab.explore(ENDLESS, options().maxMemoryBytes(1)), "memory ran out");
  }

  @Test
  void anInterruptGivesAResultAndStaysSet() {
    Thread.currentThread().interrupt();
    Result result = explore(ENDLESS);
    assertThat(Thread.interrupted()).isTrue();
    assertIncomplete(result, "interrupted");
  }

  @Test
  void aHandlerThatHangsIsAnErrorNamingNodeAndEvent() {
    AtomicBoolean released = new AtomicBoolean();
    Model model =
        alone(
            sends(A, "go"),
            (self, message, context) -> {
              while (!released.get()) {
                Thread.onSpinWait();
              }
            },
            node -> true);
    try {
      for (Options options :
          List.of(
              options().maxHandlerTime(Duration.ofMillis(500)),
              options().maxHandlerTime(Duration.ofDays(1)).maxTime(Duration.ofMillis(500)))) {
        Result result = Testlab.explore(model, options);
        assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
        assertThat(result.message())
            .contains("node a, on go from a", "has not returned", "BudgetsTest.java");
      }
    } finally {
      released.set(true);
    }
  }

  @Test
  void aHandlerThatSendsOrChoosesForEverIsAnError() {
    assertError(
        alone(
            (self, context) ->
                Stream.generate(() -> "x").forEach(message -> context.send(A, message)),
            Script.IGNORE,
            node -> true),
        "loops for ever");
    assertError(
        alone(
            (self, context) -> {
              while (context.choose(List.of(false, true))) {
                self.count++;
              }
            },
            Script.IGNORE,
            node -> true),
        "bound the loop around choose");
  }

  @Test
  void aResultStatesItsCollisionProbability() {
    assertThat(Testlab.explore(ENDLESS, options().maxStates(1_000)).collisionProbability())
        .isEqualTo(1_000 * 999 / 2 / 0x1p64);
    assertThat(
            Testlab.explore(ENDLESS, options().maxStates(1_000).exact(true)).collisionProbability())
        .isZero();
  }

  @Test
  void aSenselessOptionIsRefused() {
    assertThatThrownBy(() -> options().threads(0)).hasMessageContaining("--threads");
    assertThatThrownBy(() -> options().maxTime(Duration.ZERO)).hasMessageContaining("--max-time");
    assertThatThrownBy(() -> options().reduction("magic")).hasMessageContaining("'magic'");
  }
}
