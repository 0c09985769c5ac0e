package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import dev.testlab.Time;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest extends ExplorerTestBase {
  private static final Duration LEASE = Duration.ofSeconds(10);

  private Options seeded(String strategy) {
    return Options.defaults().out(out).strategy(strategy).swarm(true).maxRuns(3_000);
  }

  /**
   * A holds a lease from the start, by its own clock less a margin. B takes over when its own timer
   * says so, and tells A.
   */
  private static Model lease(Duration margin, Consumer<Time> clocks) {
    return setup -> {
      clocks.accept(setup.time());
      var holder =
          Script.node(
              setup,
              A,
              (self, context) -> self.held = context.now().plus(LEASE.minus(margin)),
              (self, message, context) ->
                  self.count = context.now().isBefore((Instant) self.held) ? 1 : 0);
      Script.node(
          setup,
          B,
          (self, context) -> context.setTimer("expire", LEASE),
          (self, message, context) -> context.send(A, "mine now"));
      setup.always("one_holder", holder, node -> node.count == 0);
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"random", "pct"})
  void onVirtualTimeALeaseHoldsExactlyIfItsMarginCoversTheDrift(String strategy) {
    Model tight = lease(Duration.ofMillis(100), time -> time.drift(0.01));
    Result result = Testlab.explore(tight, seeded(strategy));
    assertThat(result.toString()).contains("FAILED one_holder", "chooses clock", "wait until ");
    Path trace = result.failures().get(0).trace().orElseThrow();
    assertThat(Testlab.replay(trace, tight, options()).message())
        .isEqualTo("one_holder does not hold");

    Model safe =
        lease(Duration.ofMillis(210), time -> time.drift(0.01).skew(Duration.ofMinutes(1)));
    assertThat(Testlab.explore(safe, seeded(strategy)).verdict()).isEqualTo(Verdict.SAMPLED);
    assertThat(
            Testlab.replay(
                    trace, lease(Duration.ofMillis(210), time -> time.drift(0.01)), options())
                .status())
        .isEqualTo(ReplayResult.Status.FIXED);
  }

  @Test
  void skewShowsWhenOneNodeReadsAnothersTimestamp() {
    Function<Duration, Model> stamped =
        skew ->
            setup -> {
              setup.time().skew(skew).delays(Duration.ofMillis(5), Duration.ofMillis(5));
              Script.node(
                  setup, B, (self, context) -> context.send(A, context.now()), Script.IGNORE);
              var reader =
                  Script.node(
                      setup,
                      A,
                      Script.QUIET,
                      (self, stamp, context) ->
                          self.count = context.now().isBefore((Instant) stamp) ? 1 : 0);
              setup.always("never_from_the_future", reader, node -> node.count == 0);
            };
    assertThat(
            Stream.of(Duration.ZERO, Duration.ofSeconds(1))
                .map(skew -> Testlab.explore(stamped.apply(skew), seeded("random")).verdict()))
        .containsExactly(Verdict.SAMPLED, Verdict.VIOLATED);
  }

  @Test
  void anExhaustiveSearchTrustsNoMarginAndSaysWhatItAssumes() {
    assertThat(assertViolated(lease(Duration.ofSeconds(9), time -> {}), "one_holder", 2).toString())
        .contains("no true time");
  }

  @Test
  void aPauseLetsADeadlinePassThatNoTimerWaitsFor() {
    IntFunction<Model> lazy =
        pauses ->
            setup -> {
              setup.time().pauses(pauses, Duration.ofSeconds(11));
              var node =
                  Script.node(
                      setup,
                      A,
                      (self, context) -> {
                        self.held = context.now().plus(LEASE);
                        context.send(A, "ask");
                      },
                      (self, message, context) ->
                          self.count = context.now().isAfter((Instant) self.held) ? 1 : 0);
              setup.always("in_time", node, self -> self.count == 0);
            };
    assertThat(assertViolated(lazy.apply(1), "in_time", 1).toString()).contains("a pause of 11s");
    assertVerified(lazy.apply(0));
  }

  @Test
  void aPauseCanComeBetweenTwoReadingsInOneHandler() {
    assertViolated(
        setup -> {
          setup.time();
          Script.alone(
                  Script.arms("go"),
                  (self, message, context) -> self.count = context.now().compareTo(context.now()),
                  self -> self.count == 0)
              .define(setup);
        },
        "fine",
        1);
  }

  @Test
  void aTimeoutThatHasMerelyGrownIsNoFix() {
    IntFunction<Model> model =
        millis ->
            setup -> {
              setup.time();
              Script.alone(
                      (self, context) -> {
                        self.held = context.now().plusMillis(millis);
                        context.send(A, "reply");
                      },
                      (self, message, context) ->
                          self.count = context.now().isAfter((Instant) self.held) ? 1 : 0,
                      self -> self.count == 0)
                  .define(setup);
            };
    Path trace =
        Testlab.explore(model.apply(5), seeded("random")).failures().get(0).trace().orElseThrow();
    for (int millis : List.of(6, 500, 600_000)) {
      assertThat(Testlab.replay(trace, model.apply(millis), options()).status())
          .isEqualTo(ReplayResult.Status.REPRODUCED);
    }
  }

  @Test
  void aTimerWithADurationReplacesItsEqualAndMovesTheClock() {
    assertVerified(
        setup -> {
          setup.time().pauses(0);
          var node =
              Script.node(
                  setup,
                  A,
                  (self, context) -> {
                    self.held = context.now();
                    List.of(1, 3)
                        .forEach(seconds -> context.setTimer("t", Duration.ofSeconds(seconds)));
                    context.setTimer("t");
                  },
                  (self, message, context) ->
                      self.log.add(Duration.between((Instant) self.held, context.now())));
          setup.atEnd(
              "fires_once_after_3s", node, self -> self.log.equals(List.of(Duration.ofSeconds(3))));
        });
  }

  @Test
  void aLimitOnTimersCountsEachSortAndOutlivesARestart() {
    Result result =
        assertVerified(
            setup -> {
              setup.limitTimers(2);
              var node =
                  Script.node(
                      setup,
                      A,
                      (self, context) -> List.of("ping", "retry").forEach(context::setTimer),
                      (self, message, context) -> {
                        self.disk++;
                        context.setTimer(message);
                      });
              setup.restarts(1, List.of(node));
              setup.atEnd("four_firings", node, self -> self.disk == 4);
            });
    assertThat(result.states()).isEqualTo(18);
  }

  @Test
  void aClockMustBeDeclared() {
    assertError(
        Script.alone((self, context) -> self.held = context.now(), Script.IGNORE, node -> true),
        "add setup.time()");
  }

  private enum Heartbeat {
    GO
  }

  private enum Election {
    GO
  }

  @Test
  void timersThatReadAlikeHaveALimitEach() {
    for (List<?> timers :
        List.<List<?>>of(
            List.of("t1", "t2"),
            List.of(Heartbeat.GO, Election.GO),
            List.<Runnable>of(() -> {}, () -> {}))) {
      Model both =
          Script.alone(
              (self, context) -> timers.forEach(context::setTimer),
              Script.COUNT,
              self -> self.count < 2);
      assertViolated(
          setup -> {
            setup.limitTimers(1);
            both.define(setup);
          },
          "fine",
          2);
    }
  }

  @Test
  void aResultSaysThatTimersWereLimited() {
    Model one = Script.alone(Script.arms("tick"), Script.COUNT, self -> true);
    assertThat(
            assertVerified(
                    setup -> {
                      setup.limitTimers(1);
                      one.define(setup);
                    })
                .toString())
        .contains("limitTimers(1) leaves out");
  }
}
