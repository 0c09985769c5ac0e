package dev.testlab.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.NodeRef;
import dev.testlab.View;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The default strategy, on models that an exhaustive search cannot finish. */
class AutoTest extends ExplorerTestBase {
  private static final List<Integer> DIGITS = List.of(0, 1, 2, 3, 4, 5);

  /** A lock that opens after some right digits in a row. It keeps all that was dialled. */
  private static Model lock(int length) {
    return setup -> {
      NodeRef<Script> lock =
          Script.node(
              setup,
              Script.A,
              Script.arms("dial"),
              (self, timer, context) -> {
                int digit = context.choose(DIGITS);
                self.count +=
                    digit == self.log.size() % DIGITS.size() && self.count == self.log.size()
                        ? 1
                        : 0;
                self.log.add(digit);
                if (self.log.size() < 14) {
                  context.setTimer(timer);
                }
              });
      NodeRef<Script> other = Script.node(setup, Script.B, Script.QUIET, Script.IGNORE);
      setup.always(
          "stays_shut",
          View.all(List.of(lock.map(node -> node.count), other.map(node -> node.count))),
          counts -> counts.get(0) < length);
    };
  }

  /** One plain run in two billion opens it. */
  @Test
  @Tag("ci")
  void guidedRunsFindWhatNeitherLevelsNorPlainRunsDo() {
    Result result = Testlab.explore(lock(12), Options.defaults().out(out).seed(5));
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.toString()).contains("found by seed 5");
    Failure failure = result.failures().get(0);
    assertThat(failure.steps()).isEqualTo(12);
    assertThat(Testlab.replay(failure.trace().orElseThrow(), lock(12), options()).status())
        .isEqualTo(ReplayResult.Status.REPRODUCED);
  }

  @Test
  void runsThatFindNothingLeaveItIncomplete() {
    Result result =
        Testlab.explore(lock(15), Options.defaults().out(out).maxTime(Duration.ofSeconds(2)));
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.INCOMPLETE);
  }

  /** Every order of the nodes' steps shows in the property, so nothing can be left out. */
  @Test
  void aReductionThatSavesNothingIsDropped() {
    Model counters =
        setup ->
            setup.always(
                "small",
                View.all(
                    IntStream.range(0, 9)
                        .mapToObj(
                            number ->
                                Script.node(
                                        setup,
                                        Address.of("counter" + number),
                                        Script.arms("tick"),
                                        (self, timer, context) -> {
                                          if (++self.count < 3) {
                                            context.setTimer(timer);
                                          }
                                        })
                                    .map(node -> node.count))
                        .toList()),
                counts -> !counts.contains(4));
    Result result = Testlab.explore(counters, Options.defaults().out(out));
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
    assertThat(result.states()).isEqualTo(1 << 18);
    assertThat(result.toString())
        .contains("idle, stale, dpor left out: on random runs that saved less");
  }

  /** A second copy of any message would end the loop, but the network owes only the first. */
  @ParameterizedTest
  @ValueSource(strings = {"random", "pct"})
  void seededRunsFindALassoThatOldCopiesWouldBreak(String strategy) {
    Model model =
        setup -> {
          setup.network(Network.unordered().duplicating());
          NodeRef<Script> node =
              Script.node(
                  setup,
                  Script.A,
                  (self, context) ->
                      IntStream.range(0, 12).forEach(number -> context.send(Script.A, number)),
                  (self, message, context) -> {
                    if (message.equals("tick")) {
                      self.count = (self.count + 1) % 6;
                    } else if (!self.seen.add(message)) {
                      self.held = "done";
                    }
                    if (self.held == null) {
                      context.setTimer("tick");
                    }
                  });
          setup.eventually("is_done", node, self -> self.held != null);
        };
    Result result =
        Testlab.explore(model, Options.defaults().out(out).strategy(strategy).maxRuns(100));
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.VIOLATED);
  }
}
