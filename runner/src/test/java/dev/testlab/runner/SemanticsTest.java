package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.COUNT;
import static dev.testlab.runner.Script.IGNORE;
import static dev.testlab.runner.Script.LOG;
import static dev.testlab.runner.Script.QUIET;
import static dev.testlab.runner.Script.R;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static dev.testlab.runner.Script.node;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.Restarts;
import dev.testlab.View;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The semantics, by example. Most of these are faults that other checkers have shipped. */
class SemanticsTest extends ExplorerTestBase {
  private static final String THROWS = "no_exception_in_handler";

  @Test
  void aViolationInTheInitialStateHasATraceOfNoSteps() {
    assertViolated(alone(QUIET, IGNORE, node -> false), "fine", 0);
  }

  @Test
  void keepingGoingPastAViolationIsStillViolated() {
    Result result =
        Testlab.explore(
            setup -> {
              var a = node(setup, A, sends(A, "x", "y"), COUNT);
              setup.always("late", a, node -> node.count < 2);
              setup.always("at_once", a, node -> node.count > 0);
              setup.sometimes("never", a, node -> node.count == 3);
            },
            options().keepGoing(true));
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(
            result.failures().stream().map(failure -> failure.invariant() + " " + failure.steps()))
        .containsExactly("at_once 0", "late 2", "never 0");
    assertThat(result.states()).isEqualTo(4);
  }

  @Test
  void restartingAnIdleNodeIsANewState() {
    assertThat(
            assertVerified(
                    setup -> {
                      var a = node(setup, A, QUIET, IGNORE);
                      setup.restarts(2, List.of(a));
                      setup.always("fine", a, node -> true);
                    })
                .states())
        .isEqualTo(3);
  }

  @Test
  void aHandlerThatThrowsBeforeItChangesAnythingIsAViolation() {
    Result result =
        assertViolated(
            alone(
                sends(A, "x"), (self, message, context) -> Integer.parseInt("boom"), node -> true),
            THROWS,
            1);
    assertThat(result.message()).contains("NumberFormatException", "SemanticsTest.java");
    assertViolated(alone((self, context) -> context.sender(), IGNORE, node -> true), THROWS, 0);
  }

  @Test
  void aPropertyThatThrowsIsViolated() {
    assertThat(
            assertViolated(
                    alone(sends(A, "x"), COUNT, node -> 1 / (1 - node.count) == 1), "fine", 1)
                .message())
        .contains("ArithmeticException");
  }

  @Test
  void aSetHasNoOrder() {
    assertThat(
            assertVerified(
                    alone(
                        sends(A, "a", "b"),
                        (self, message, context) -> self.seen.add(message),
                        node -> true))
                .states())
        .isEqualTo(4);
  }

  @Test
  @SuppressWarnings("unchecked")
  void aLinkedSetHasAnOrderAndTheResultSaysSo() {
    Result result =
        assertVerified(
            alone(
                (self, context) -> {
                  self.held = new LinkedHashSet<>();
                  sends(A, "a", "b").run(self, context);
                },
                (self, message, context) -> ((Set<Object>) self.held).add(message),
                node -> true));
    assertThat(result.states()).isEqualTo(5);
    assertThat(result.toString()).contains("differ only in the linked order of held");
  }

  @Test
  void theSameElementInAnotherFieldIsAnotherState() {
    assertThat(
            assertVerified(
                    alone(
                        (self, context) ->
                            self.held =
                                context.choose(
                                    List.of(
                                        List.of(Set.of("a"), Set.of()),
                                        List.of(Set.of(), Set.of("a")))),
                        IGNORE,
                        node -> true))
                .states())
        .isEqualTo(2);
  }

  @Test
  void theSameMessageSentTwiceIsDeliveredTwice() {
    assertViolated(alone(sends(A, "capture", "capture"), COUNT, node -> node.count < 2), "fine", 2);
  }

  @Test
  void anIgnoredMessageDoesNotBlockAFifoLink() {
    assertViolated(
        setup -> {
          setup.network(Network.fifo());
          node(setup, A, sends(R, "noise", "capture"), IGNORE);
          setup.always(
              "fine",
              node(
                  setup,
                  R,
                  QUIET,
                  (self, message, context) -> self.count += message.equals("capture") ? 1 : 0),
              node -> node.count == 0);
        },
        "fine",
        2);
  }

  @Test
  void aTimerWhoseHandlerDoesNothingIsUsedUp() {
    assertViolated(
        setup -> setup.atEnd("never_ends", node(setup, A, arms("t"), IGNORE), node -> false),
        "never_ends",
        1);
  }

  @Test
  void aHarmlessExtraMessageLeavesTheOutcomesOfARaceAlone() {
    for (Object[] extra : List.of(new Object[] {"y"}, new Object[] {"noise", "y"})) {
      Probe seen = new Probe();
      assertVerified(
          setup -> {
            var a = node(setup, A, sends(R, "x"), IGNORE);
            node(setup, B, sends(R, extra), IGNORE);
            var r =
                node(
                    setup,
                    R,
                    QUIET,
                    (self, message, context) ->
                        (message.equals("noise") ? IGNORE : LOG).run(self, message, context));
            setup.atEnd("record", View.of(a, r, (unused, node) -> node.log), seen::note);
          });
      assertThat(seen.distinct()).containsExactlyInAnyOrder("[x, y]", "[y, x]");
    }
  }

  @Test
  void nobodySeesAChangeToWhatTheyWereGiven() {
    assertVerified(
        setup -> {
          setup.network(Network.unordered().duplicating(1));
          var a =
              node(
                  setup,
                  A,
                  (self, context) -> {
                    self.log.add("sent");
                    context.send(R, self.log);
                    self.log.add("later");
                  },
                  IGNORE);
          var r =
              node(
                  setup,
                  R,
                  QUIET,
                  (self, message, context) -> {
                    assert message.equals(List.of("sent"));
                    ((List<?>) message).clear();
                    self.seen.add("got");
                  });
          setup.always(
              "meddles",
              View.all(List.of(a.map(node -> node.log), r.map(node -> node.seen))),
              both -> both.stream().allMatch(part -> part.add("junk")));
          setup.always("meddles_alone", a, node -> node.log.add("junk"));
          setup.always(
              "untouched",
              View.of(
                  a,
                  r,
                  (x, y) -> x.log.equals(List.of("sent", "later")) && !y.seen.contains("junk")),
              fine -> fine);
          setup.sometimes("delivered", r, node -> node.seen.contains("got"));
        });
  }

  @Test
  void aViewMayReturnAKeySetOrNull() {
    assertViolated(
        setup -> {
          var a =
              node(setup, A, sends(A, "x"), LOG)
                  .map(
                      node ->
                          node.log.stream()
                              .collect(Collectors.toMap(key -> key, key -> 1))
                              .keySet());
          setup.always(
              "fine",
              View.of(
                  a,
                  node(setup, B, QUIET, IGNORE).map(node -> node.held),
                  (keys, held) -> keys.isEmpty() && held == null),
              fine -> fine);
        },
        "fine",
        1);
  }

  @Test
  void aRestartClearsTimersAndKeepsDurableData() {
    assertVerified(
        setup -> {
          var a =
              node(
                  setup,
                  A,
                  (self, context) -> {
                    if (self.disk++ == 0) {
                      self.count = 7;
                      context.setTimer("old");
                    }
                  },
                  LOG);
          setup.restarts(1, List.of(a));
          setup.always(
              "forgets", a, node -> node.disk == 1 || (node.count == 0 && node.log.isEmpty()));
          setup.sometimes("restarts", a, node -> node.disk == 2);
        });
  }

  @Test
  void aRestartStrikesInsideAHandlerEvenIfItCatchesEverything() {
    Function<Boolean, Model> model =
        atomic ->
            setup -> {
              var a =
                  node(
                      setup,
                      A,
                      QUIET,
                      (self, message, context) -> {
                        try {
                          context.send(R, "capture");
                        } catch (Throwable swallowed) {
                          self.held = "caught";
                        } finally {
                          self.disk = 1;
                        }
                      });
              var r = node(setup, R, sends(A, "pay"), COUNT);
              Restarts restarts = setup.restarts(1, List.of(a));
              if (atomic) {
                restarts.betweenHandlersOnly();
              }
              setup.always("recorded", View.of(a, r, (x, y) -> x.disk >= y.count), fine -> fine);
            };
    assertThat(assertViolated(model.apply(false), "recorded", 2).toString())
        .contains("restart after send 1");
    assertVerified(model.apply(true));
  }

  @Test
  void aModelInWhichNothingHappensIsVacuous() {
    Result result =
        explore(
            setup -> {
              var r = node(setup, R, QUIET, COUNT);
              setup.always("at_most_one", r, node -> node.count <= 1);
              setup.sometimes("paid", r, node -> node.count == 1);
            });
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.failures())
        .singleElement()
        .satisfies(
            failure ->
                assertThat(List.of(failure.invariant(), failure.trace()))
                    .containsExactly("paid", Optional.empty()));
  }

  @Test
  void anAdapterCopiesWhatTheCodecCannot() {
    assertViolated(
        setup -> {
          setup.adapter(Semaphore.class, Semaphore::availablePermits, Semaphore::new);
          alone(
                  (self, context) -> {
                    self.held = new Semaphore(0);
                    sends(A, "x", "x").run(self, context);
                  },
                  (self, message, context) -> ((Semaphore) self.held).release(),
                  node -> ((Semaphore) node.held).availablePermits() < 2)
              .define(setup);
        },
        "fine",
        2);
  }

  @Test
  void statesThatDifferOnlyInALambdaAreDifferentAndReplay() {
    assertViolated(
        alone(
            (self, context) ->
                self.held = context.choose(List.<Supplier<Integer>>of(() -> 1, () -> 2)),
            IGNORE,
            node -> ((Supplier<?>) node.held).get().equals(1)),
        "fine",
        0);
  }

  static final class Router implements Node<Object> {
    @Constant
    final List<AtomicInteger> backends = List.of(new AtomicInteger(), new AtomicInteger());

    @Constant final Thread uncopyable = new Thread();
    Object current;
    Object other;
    boolean failedOver;

    @Override
    public void onStart(Context<Object> context) {
      current = backends.get(1);
      other = uncopyable;
      context.setTimer("tick");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      failedOver = current == backends.get(1) && other == uncopyable;
    }
  }

  @Test
  void stateThatPointsIntoAConstantStillDoesInACopy() {
    assertViolated(
        setup -> setup.always("fine", setup.node(A, Router::new), router -> !router.failedOver),
        "fine",
        1);
  }

  @Test
  void aPathThroughIgnoredMessagesIsRetraced() {
    for (int modulus = 2; modulus < 8; modulus++) {
      int divisor = modulus;
      Model model =
          setup ->
              setup.atEnd(
                  "end",
                  node(
                      setup,
                      A,
                      sends(A, 0, 1, 2, 3, 4, 5),
                      (self, message, context) ->
                          self.count +=
                              (self.count + 5 * (Integer) message) % divisor == 0 ? 1 : 0),
                  node -> node.count != 1);
      Result result = explore(model);
      assertThat(result.failures()).as(result.toString()).allMatch(failure -> failure.steps() == 6);
      assertThat(result.verdict()).isNotEqualTo(Verdict.ERROR);
    }
  }

  @Test
  void aStateLargerThanAChunkIsKeptWhole() {
    assertViolated(
        setup -> {
          setup.network(Network.fifo());
          alone(
                  (self, context) ->
                      IntStream.range(0, 9_000).forEach(number -> context.send(A, number)),
                  LOG,
                  node -> !node.log.equals(List.of(0, 1, 2)))
              .define(setup);
        },
        "fine",
        3);
  }

  @Test
  @Tag("ci")
  void manyEventsInOneStateAreAllTaken() {
    Model model =
        alone(
            (self, context) -> IntStream.range(0, 150).forEach(number -> context.send(A, number)),
            (self, message, context) -> self.seen.add(message),
            node -> true);
    assertThat(Testlab.explore(model, options().maxDepth(2)).states())
        .isEqualTo(1 + 150 + 150 * 149 / 2);
  }
}
