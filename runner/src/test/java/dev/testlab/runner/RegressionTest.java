package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.R;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.runner.ReplayResult.Status;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trace, replayed against later versions of its model. */
class RegressionTest extends ExplorerTestBase {
  private static final class Before {
    record Take(String key) {}
  }

  private static final class After {
    record Take(String key, int attempt) {}
  }

  private Path trace;

  /**
   * Two workers each take one job, after {@code hops} messages to themselves, amid endless noise.
   */
  private static Model version(Object take, int hops, boolean deduplicates) {
    return setup -> {
      for (Address<Object> worker : List.of(A, B)) {
        Script.node(
            setup,
            worker,
            Script.arms("go"),
            (self, message, context) ->
                context.send(self.count++ < hops ? worker : R, self.count <= hops ? "wait" : take));
      }
      for (int i = 0; i < 3; i++) {
        Script.node(
            setup,
            Address.of("noise" + i),
            Script.arms("tick"),
            (self, message, context) -> {
              self.count++;
              context.setTimer(message);
            });
      }
      var store =
          Script.node(
              setup,
              R,
              Script.QUIET,
              (self, message, context) ->
                  self.count += self.seen.add(message) || !deduplicates ? 1 : 0);
      setup.always("taken_once", store, node -> node.count < 2);
    };
  }

  @BeforeEach
  void record() {
    trace =
        assertViolated(version(new Before.Take("k"), 0, false), "taken_once", 4)
            .failures()
            .get(0)
            .trace()
            .orElseThrow();
  }

  private ReplayResult replay(Model model) {
    return Testlab.replay(trace, model, options());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 8})
  void aFixThatOnlyDelaysTheBugStaysRed(int hops) {
    ReplayResult result = replay(version(new Before.Take("k"), hops, false));
    assertThat(result.status()).isEqualTo(Status.REPRODUCED);
    assertThat(result.message()).contains("in a run near the recorded one");
  }

  @Test
  void aRealFixIsFixedThoughItAddsSteps() {
    ReplayResult result = replay(version(new Before.Take("k"), 1, true));
    assertThat(result.status()).isEqualTo(Status.FIXED);
    assertThat(result.message()).contains("steps near it").doesNotContain("no longer happen");
    assertThat(replay(version(new Before.Take("k"), 1, true)).message())
        .isEqualTo(result.message());
  }

  @Test
  void aMessageThatGainedAFieldStillMatches() {
    assertThat(replay(version(new After.Take("k", 1), 0, false)).status())
        .isEqualTo(Status.REPRODUCED);
    ReplayResult fixed = replay(version(new After.Take("k", 1), 0, true));
    assertThat(fixed.status()).isEqualTo(Status.FIXED);
    assertThat(fixed.message()).doesNotContain("no longer happen");
  }

  @Test
  void aTraceMostOfWhichIsGoneIsStaleAndSaysWhatToDo() {
    ReplayResult result =
        replay(
            setup ->
                setup.always(
                    "taken_once",
                    Script.node(setup, A, Script.arms("go"), Script.COUNT),
                    node -> true));
    assertThat(result.status()).isEqualTo(Status.STALE);
    assertThat(result.toString())
        .contains("3 of the trace's 4 steps can no longer happen", "explore the model again");
  }

  @Test
  void aFixWhoseNewMessageThrowsIsNoFix() {
    Model throwing =
        setup -> {
          for (Address<Object> worker : List.of(A, B)) {
            Script.node(
                setup,
                worker,
                Script.arms("go"),
                (self, message, context) -> context.send(R, "check"));
          }
          setup.always(
              "taken_once",
              Script.node(
                  setup,
                  R,
                  Script.QUIET,
                  (self, message, context) -> self.count = self.held.hashCode()),
              node -> true);
        };
    ReplayResult result = replay(throwing);
    assertThat(result.status()).isEqualTo(Status.STALE);
    assertThat(result.message()).contains("it now throws java.lang.NullPointerException");
  }

  @Test
  void anExceptionThatMovedToAnotherStartIsReproduced() {
    IntFunction<Model> model =
        bad ->
            Script.alone(
                (self, context) -> self.count = 1 / (context.choose(List.of(1, 2)) - bad),
                Script.IGNORE,
                node -> true);
    trace =
        assertViolated(model.apply(1), "no_exception_in_handler", 0)
            .failures()
            .get(0)
            .trace()
            .orElseThrow();
    assertThat(IntStream.of(2, 3).mapToObj(bad -> replay(model.apply(bad)).status()))
        .containsExactly(Status.REPRODUCED, Status.FIXED);
  }

  @Test
  void anInvariantThatBecameASometimesIsStale() {
    assertThat(
            replay(
                    setup ->
                        setup.sometimes(
                            "taken_once",
                            Script.node(setup, A, Script.QUIET, Script.COUNT),
                            node -> true))
                .status())
        .isEqualTo(Status.STALE);
  }

  private static Model ending(int ticks, int badCount) {
    return setup ->
        setup.atEnd(
            "ends_well",
            Script.node(
                setup,
                A,
                Script.arms("tick"),
                (self, message, context) -> {
                  if (++self.count < ticks) {
                    context.setTimer(message);
                  }
                }),
            node -> node.count != badCount);
  }

  @Test
  void theTraceOfAnAtEndGoesOnToTheNewEnd() {
    trace = assertViolated(ending(2, 2), "ends_well", 2).failures().get(0).trace().orElseThrow();
    assertThat(
            Stream.of(ending(9, 9), ending(9, 2), ending(Integer.MAX_VALUE, 2))
                .map(model -> replay(model).status()))
        .containsExactly(Status.REPRODUCED, Status.FIXED, Status.STALE);
  }

  private static Model retriesForEver(int countsBy) {
    return setup ->
        setup.eventually(
            "done",
            Script.node(
                setup,
                A,
                Script.arms("retry"),
                (self, message, context) -> {
                  self.count += countsBy;
                  context.setTimer(message);
                }),
            self -> self.disk > 0);
  }

  @Test
  void aLivelockThatNowCountsItsRoundsIsNotFixed() {
    trace = explore(retriesForEver(0)).failures().get(0).trace().orElseThrow();
    ReplayResult result = replay(retriesForEver(1));
    assertThat(result.status()).isEqualTo(Status.STALE);
    assertThat(result.message()).contains("none satisfies done");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOrderThatOnlyPutsTheFailureOffIsNoWhy(boolean throwsAtLast) {
    Model model =
        setup -> {
          Script.node(
              setup, A, Script.sends(B, "x", "y"), (self, ping, context) -> context.send(B, ping));
          var doomed =
              Script.node(
                  setup,
                  B,
                  Script.QUIET,
                  (self, message, context) -> {
                    if (message.equals("y") || message.equals("ping")) {
                      self.disk = 1;
                      context.send(A, "ping");
                    } else if (message.equals("x") && self.disk == 1) {
                      context.setTimer("later");
                    } else {
                      assert !throwsAtLast;
                      self.count++;
                    }
                  });
          setup.network(Network.unordered());
          setup.always("fine", doomed, self -> self.count == 0);
        };
    assertThat(explore(model).toString()).contains("violated").doesNotContain("passes if");
  }
}
