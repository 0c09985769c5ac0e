package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.R;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Disk;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a run ends, and what may be counted on until then. */
class EndsTest extends ExplorerTestBase {
  private static final Script.Handler BEAT = (self, message, context) -> context.setTimer(message);
  private static final Network DUPLICATING = Network.unordered().duplicating();

  @ParameterizedTest
  @ValueSource(strings = {"exhaustive", "stateless"})
  void anAtEndThatMeetsNoEndIsViolated(String strategy) {
    Result result =
        Testlab.explore(
            setup ->
                setup.atEnd("done", Script.node(setup, A, Script.arms("beat"), BEAT), node -> true),
            Options.defaults().out(out).strategy(strategy));
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.toString()).contains("done was never checked, because no run ends");
  }

  @Test
  void aPauseOrACorruptionThatIsLeftKeepsNoRunAlive() {
    Script.Handler savedByAFault =
        (self, message, context) -> {
          try {
            self.held = context.disk().read("lease").isEmpty() ? "gone" : null;
            self.count = context.now().isAfter(Instant.parse("2000-01-01T01:00:00Z")) ? 1 : 0;
          } catch (Disk.Damaged e) {
            self.count = 1;
          }
        };
    assertViolatedEverywhere(
        setup -> {
          setup.network(DUPLICATING);
          setup.time();
          var node =
              Script.node(
                  setup,
                  A,
                  (self, context) -> {
                    context.disk().write("lease", 1);
                    context.disk().sync();
                    context.send(A, "poll");
                  },
                  savedByAFault);
          setup.diskFaults(0, 1, List.of(node));
          setup.atEnd("freed", node, self -> self.count == 1);
        },
        "freed",
        0);
  }

  /** A server that ignores requests until it is ready, and a client that sends one. */
  private static NodeRef<Script> lateServer(Setup setup, Script.Handler client) {
    setup.network(DUPLICATING);
    Script.node(setup, A, Script.sends(R, "request"), client);
    return Script.node(
        setup,
        R,
        Script.arms("ready"),
        (self, message, context) -> {
          if (message.equals("ready")) {
            self.held = "ready";
            context.send(A, "hello");
          } else if (self.held != null) {
            self.count = 1;
          }
        });
  }

  private static void require(
      Setup setup, boolean isLiveness, NodeRef<Script> node, Predicate<Script> goal) {
    if (isLiveness) {
      setup.eventually("done", node, goal);
    } else {
      setup.atEnd("done", node, goal);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageThatWasDeliveredIsOwedOnlyIfItIsSentAgain(boolean isLiveness) {
    assertViolatedEverywhere(
        setup ->
            require(setup, isLiveness, lateServer(setup, Script.IGNORE), self -> self.count == 1),
        "done",
        2);
    Script.Handler resend = (self, message, context) -> context.send(R, "request");
    assertVerifiedEverywhere(
        setup -> require(setup, isLiveness, lateServer(setup, resend), self -> self.count == 1));
  }

  @Test
  void soIsOneThatACrashLost() {
    assertViolatedEverywhere(
        setup -> {
          setup.network(DUPLICATING);
          Script.node(setup, A, Script.sends(R, "m"), Script.IGNORE);
          var node = Script.node(setup, R, Script.QUIET, (self, message, context) -> self.disk = 1);
          setup.crashes(1, List.of(node)).recovering();
          setup.atEnd("got_it", node, self -> self.disk == 1);
        },
        "got_it",
        3);
  }

  @Test
  void itMayStillComeAgain() {
    assertViolatedEverywhere(
        setup -> {
          setup.network(DUPLICATING);
          var node =
              Script.node(
                  setup,
                  A,
                  Script.sends(A, "m"),
                  (self, message, context) -> self.count = Math.min(2, self.count + 1));
          setup.atEnd("once", node, self -> self.count == 1);
        },
        "once",
        2);
  }

  @Test
  void messagesThatOnlyAnswerEachOtherKeepNoRunAlive() {
    assertVerified(
        setup -> {
          setup.network(DUPLICATING);
          Script.Handler echo = (self, message, context) -> context.send(context.sender(), "hi");
          Script.node(setup, B, Script.QUIET, echo);
          setup.atEnd("done", Script.node(setup, A, Script.sends(B, "hi"), echo), self -> true);
        });
  }

  @Test
  void aLassoCannotBeUnfairToACopy() {
    Result result =
        explore(
            setup -> {
              Script.node(setup, B, Script.arms("beat"), BEAT);
              setup.eventually("done", lateServer(setup, Script.IGNORE), self -> self.count == 1);
            });
    assertThat(result.toString()).contains("can repeat for ever");
  }

  private static Model limited(boolean isLiveness, Script.Handler tick, Predicate<Script> goal) {
    return setup -> {
      setup.limitTimers(2);
      require(setup, isLiveness, Script.node(setup, A, Script.arms("tick"), tick), goal);
    };
  }

  private static Script.Handler countsUpTo(int most) {
    return (self, message, context) -> {
      self.count = Math.min(most, self.count + 1);
      context.setTimer(message);
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatComesToHoldPastTheLimitPasses(boolean isLiveness) {
    assertVerifiedEverywhere(limited(isLiveness, countsUpTo(500), self -> self.count == 500));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatNeverCanIsViolated(boolean isLiveness) {
    assertThat(
            assertViolatedEverywhere(
                    limited(isLiveness, countsUpTo(5), self -> self.count == 6), "done", 2)
                .toString())
        .contains("nor comes to hold if the timers go on");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatIsTooFarToTellIsIncomplete(boolean isLiveness) {
    for (String strategy : List.of("exhaustive", "stateless", "random")) {
      Result result =
          Testlab.explore(
              limited(isLiveness, countsUpTo(Integer.MAX_VALUE), self -> self.count < 0),
              Options.defaults().out(out).strategy(strategy).maxRuns(5));
      assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.INCOMPLETE);
      assertThat(result.toString()).contains("10000 more states without the limit");
    }
  }

  /** A client that asks every second, of a server that answers from its {@code answersAt}th on. */
  private static Model retrying(Network network, int answersAt) {
    Script.Start later = (self, context) -> context.setTimer("retry", Duration.ofSeconds(1));
    return setup -> {
      setup.network(network);
      setup.time();
      setup.limitTimers(1);
      Script.node(
          setup,
          R,
          Script.QUIET,
          (self, message, context) -> {
            self.count = Math.min(5, self.count + 1);
            context.send(A, self.count >= answersAt ? "yes" : "no");
          });
      var client =
          Script.node(
              setup,
              A,
              later,
              (self, message, context) -> {
                if (message.equals("retry")) {
                  context.send(R, "request");
                  later.run(self, context);
                } else if (message.equals("yes")) {
                  self.count = 1;
                  context.cancelTimer("retry");
                }
              });
      setup.atEnd("served", client, self -> self.count == 1);
    };
  }

  @Test
  @Tag("ci")
  void aRetryThatFillsTheNetworkAndMovesTheClockIsStillDecided() {
    for (Network network : List.of(Network.unordered(), Network.fifo())) {
      assertVerifiedEverywhere(retrying(network, 5));
      assertViolated(retrying(network, 6), "served", 3);
      Options seeded = Options.defaults().out(out).strategy("random");
      assertThat(Testlab.explore(retrying(network, 6), seeded).verdict())
          .isEqualTo(Verdict.VIOLATED);
    }
  }

  @Test
  void aClockThatIsReadIsNotLeftOut() {
    Script.Handler waitsAYear =
        (self, message, context) -> {
          self.count = context.now().getEpochSecond() / 86_400 == 11_323 ? 1 : 0;
          context.setTimer(message, Duration.ofSeconds(1));
        };
    Result result =
        explore(
            setup -> {
              setup.time().pauses(0);
              limited(false, waitsAYear, self -> self.count == 1).define(setup);
            });
    assertThat(result.verdict()).as(result.toString()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void aTraceWhoseEndHasBecomeUndecidedIsNotFixed() {
    Result found = assertViolated(limited(false, countsUpTo(5), self -> self.count < 0), "done", 2);
    ReplayResult replay =
        Testlab.replay(
            found.failures().get(0).trace().orElseThrow(),
            limited(false, countsUpTo(Integer.MAX_VALUE), self -> self.count < 0),
            options());
    assertThat(replay.status()).as(replay.toString()).isEqualTo(ReplayResult.Status.STALE);
  }

  @Test
  void anAtEndThatIsTrueOnlyInPassingIsViolated() {
    Script.Handler stopsAtFive =
        (self, message, context) -> {
          if (++self.count < 5) {
            context.setTimer(message);
          }
        };
    assertViolated(limited(false, stopsAtFive, self -> self.count == 3), "done", 2);
    assertVerified(limited(false, stopsAtFive, self -> self.count == 5));
  }

  @Test
  void noNewFaultHelpsPastTheLimit() {
    Script.Handler waitsForAPause =
        (self, message, context) -> {
          if (self.count < 2) {
            self.count++;
          } else if (context.now().isAfter(Instant.parse("2000-01-01T01:00:00Z"))) {
            self.held = "expired";
          }
          context.setTimer(message);
        };
    assertViolated(
        setup -> {
          setup.time();
          limited(false, waitsForAPause, self -> self.held != null).define(setup);
        },
        "done",
        2);
  }

  @Test
  void aTimerThatIsCancelledAtTheLimitDoesNotGoOn() {
    Script.Handler tick =
        (self, message, context) -> {
          if (message.equals("stop")) {
            context.cancelTimer("tick");
            return;
          }
          countsUpTo(3).run(self, message, context);
          if (self.count == 2) {
            context.send(A, "stop");
          }
        };
    assertViolatedEverywhere(limited(false, tick, self -> self.count == 3), "done", 3);
  }
}
