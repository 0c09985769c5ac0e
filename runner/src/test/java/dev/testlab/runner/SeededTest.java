package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.R;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.testlab.Model;
import dev.testlab.Setup;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SeededTest extends ExplorerTestBase {
  private Options seeded(String strategy) {
    return Options.defaults().out(out).strategy(strategy);
  }

  /** One message must wait while 40 others pass. */
  private static void lateMessage(Setup setup) {
    Script.node(setup, A, Script.sends(R, "late"), Script.IGNORE);
    var receiver =
        Script.node(
            setup,
            R,
            Script.sends(R, "tick"),
            (self, message, context) -> {
              if (message.equals("late")) {
                self.held = self.count;
              } else if (++self.count < 40) {
                context.send(R, "tick");
              }
            });
    setup.always("never_last", receiver, node -> !Integer.valueOf(40).equals(node.held));
  }

  @Test
  void pctFindsWhatUniformPicksAlmostNeverDo() {
    assertThat(Testlab.explore(SeededTest::lateMessage, seeded("pct").maxRuns(50)).failures())
        .extracting(Failure::steps)
        .containsExactly(41);
    assertThat(Testlab.explore(SeededTest::lateMessage, seeded("random").maxRuns(2_000)).verdict())
        .isEqualTo(Verdict.SAMPLED);
  }

  @Test
  void aCleanResultIsSampledAndBoundsTheFailureRate() {
    Result result =
        Testlab.explore(
            Script.alone(Script.arms("go"), Script.COUNT, node -> true), seeded("random"));
    assertThat(List.of(result.verdict(), result.executions()))
        .containsExactly(Verdict.SAMPLED, 10_000L);
    assertThat(result.failureRateBound().orElseThrow())
        .isCloseTo(1 - Math.pow(0.05, 1 / 10_000.0), within(1e-9));
    assertThat(result.message()).contains("no proof", "95% confidence, at most 0.03%");
  }

  @Test
  void runsThatAreCutOffOrReachNothingSaySo() {
    Model endless =
        setup -> {
          var node =
              Script.node(
                  setup,
                  A,
                  Script.arms("tick"),
                  (self, message, context) -> context.setTimer(message));
          setup.sometimes("counts", node, self -> self.count > 0);
          setup.atEnd("ends", node, self -> false);
        };
    Result result = Testlab.explore(endless, seeded("pct").maxRuns(5).maxDepth(30));
    assertThat(result.unreached()).containsExactly("counts", "ends");
    assertThat(result.toString())
        .contains("5 of 5 runs were cut off at 30 steps", "counts held in no run", "no run ended");
  }

  @Test
  @Tag("ci")
  void aStepTableThatFillsUpIsExchangedAndLosesNoFailure() {
    Model counter =
        Script.alone(
            Script.arms("tick"),
            (self, message, context) -> {
              self.count = 31 * self.count + context.choose(List.of(1, 2, 3, 4, 5, 6, 7, 8));
              self.disk++;
              context.setTimer(message);
            },
            node -> node.disk < 20 || Math.floorMod(node.count, 2_503) != 7);
    Result result = Testlab.explore(counter, seeded("random").maxDepth(20).maxRuns(20_000).seed(5));
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.executions() * 15 * 8).isGreaterThan(200_000);
  }

  @Test
  @Tag("ci")
  void aRandomRunOf200StepsIsShrunkToTheFourThatMatter() {
    Model noisy =
        setup -> {
          Script.node(
              setup,
              B,
              Script.arms("noise"),
              (self, message, context) -> {
                context.setTimer(message);
                self.count = context.choose(IntStream.range(0, 200).boxed().toList());
                if (self.count == 199) {
                  context.send(R, "hit");
                }
              });
          setup.always(
              "at_most_one_hit",
              Script.node(setup, R, Script.QUIET, Script.COUNT),
              node -> node.count < 2);
        };
    Result result = Testlab.explore(noisy, seeded("random").seed(1));
    assertThat(result.toString()).containsPattern("shrunk from [2-9]\\d\\d steps to 4");
  }

  @Test
  void optionsThatContradictEachOtherAreRefused() {
    Model model = SeededTest::lateMessage;
    assertThatThrownBy(() -> Testlab.explore(model, options().swarm(true)))
        .hasMessageContaining("add --strategy random or pct");
    assertThatThrownBy(() -> Testlab.explore(model, seeded("pct").audit(true)))
        .hasMessageContaining("never complete");
    assertThatThrownBy(() -> Testlab.explore(model, seeded("pct").reduction("dpor")))
        .hasMessageContaining("uses no reduction");
    assertThatThrownBy(() -> seeded("randon")).hasMessageContaining("Did you mean random?");
  }
}
