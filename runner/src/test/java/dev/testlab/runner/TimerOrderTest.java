package dev.testlab.runner;

import static dev.testlab.runner.Script.A;

import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.Model;
import dev.testlab.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which timers are the same, and which fires first. */
class TimerOrderTest extends ExplorerTestBase {
  private static final Duration SHORT = Duration.ofMillis(5);
  private static final Duration LONG = Duration.ofHours(1);

  /** Violated if "long" can fire while "short" is armed. */
  private static Model race(Script.Start start, Script.Handler onGo) {
    return setup -> {
      setup.time();
      var node =
          Script.node(
              setup,
              A,
              start,
              (self, message, context) -> {
                self.log.add(message);
                if (message.equals("go")) {
                  onGo.run(self, message, context);
                }
              });
      setup.always(
          "in_order",
          node,
          self -> {
            List<Object> log = self.log;
            return log.indexOf("long") < 0
                || log.lastIndexOf("short") < log.indexOf("long")
                || log.indexOf("long") < log.indexOf("go");
          });
      setup.sometimes("long_fires", node, self -> self.log.contains("long"));
    };
  }

  private static Script.Start armsAndGoes(String timer, Duration delay) {
    return (self, context) -> {
      context.setTimer(timer, delay);
      context.send(A, "go");
    };
  }

  @Test
  void theShorterOfOneStepFiresFirst() {
    assertVerifiedEverywhere(
        race(
            (self, context) -> {
              context.setTimer("long", LONG);
              context.setTimer("short", SHORT);
            },
            Script.IGNORE));
  }

  @Test
  void soDoesAShorterOneOfAnEarlierStep() {
    assertVerifiedEverywhere(
        race(
            armsAndGoes("short", SHORT),
            (self, message, context) -> context.setTimer("long", LONG)));
  }

  @Test
  void aShorterOneOfALaterStepMayComeSecond() {
    assertViolated(
        race(
            armsAndGoes("long", LONG),
            (self, message, context) -> context.setTimer("short", SHORT)),
        "in_order",
        3);
  }

  @Test
  void aTimerThatIsSetAgainLosesItsPlace() {
    assertViolated(
        race(
            (self, context) -> {
              context.setTimer("short", SHORT);
              armsAndGoes("long", LONG).run(self, context);
            },
            (self, message, context) -> context.setTimer("short", SHORT)),
        "in_order",
        3);
  }

  @Test
  void equalDelaysAndTimersWithoutOneHaveNoOrder() {
    for (Consumer<Context<Object>> armShort :
        List.<Consumer<Context<Object>>>of(
            context -> context.setTimer("short", LONG), context -> context.setTimer("short"))) {
      assertViolated(
          race(
              (self, context) -> {
                armShort.accept(context);
                context.setTimer("long", LONG);
              },
              Script.IGNORE),
          "in_order",
          2);
    }
  }

  @Test
  void aPauseBetweenTheTwoCanTurnThemAround() {
    assertViolated(
        race(
            Script.sends(A, "go"),
            (self, message, context) -> {
              context.setTimer("long", LONG);
              self.held = context.now();
              context.setTimer("short", SHORT);
            }),
        "in_order",
        3);
  }

  @Test
  void cancellingTheShorterOneFreesTheLonger() {
    assertViolated(
        setup -> {
          setup.time();
          var node =
              Script.node(
                  setup,
                  A,
                  (self, context) -> {
                    context.setTimer("short", SHORT);
                    armsAndGoes("long", LONG).run(self, context);
                  },
                  (self, message, context) -> {
                    self.seen.add(message);
                    context.cancelTimer("short");
                  });
          setup.always("fine", node, self -> !self.seen.equals(Set.of("go", "long")));
        },
        "fine",
        2);
  }

  private record Tasks(Environment<Object> environment, List<String> ran) implements Node<Object> {
    @Override
    public void onStart(Context<Object> context) {
      var unused = environment.executor().schedule(() -> ran.add("slow"), 1, TimeUnit.HOURS);
      unused = environment.executor().schedule(() -> ran.add("quick"), 1, TimeUnit.SECONDS);
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {}
  }

  @Test
  void scheduledTasksHaveThatOrderOnlyUnderTime() {
    Model untimed =
        setup ->
            setup.atEnd(
                "in_order",
                setup.opaque(A, environment -> new Tasks(environment, new ArrayList<>())),
                tasks -> tasks.ran().equals(List.of("quick", "slow")));
    assertViolated(untimed, "in_order", 2);
    assertVerifiedEverywhere(
        setup -> {
          setup.time();
          untimed.define(setup);
        });
  }

  record Retry(Object what) {}

  static final class Plain {
    final Object what;

    Plain(Object what) {
      this.what = what;
    }
  }

  static final class Other {
    record Retry(Object what) {}

    enum Sort {
      BEAT
    }
  }

  enum Sort {
    BEAT
  }

  static final class Mark {
    static final Mark FIRST = new Mark();
    static final Mark SECOND = new Mark();
  }

  @SuppressWarnings({"JdkObsolete", "DistinctVarargsChecker"})
  static Stream<Arguments> pairs() {
    Plain shared = new Plain(1);
    return Stream.of(
        Arguments.of(new Retry(List.of(1, 2)), new Retry(new ArrayList<>(List.of(1, 2))), true),
        Arguments.of(new LinkedList<>(List.of("x")), Arrays.asList("x"), true),
        Arguments.of(new Plain(Set.of(1, 2)), new Plain(new TreeSet<>(Set.of(1, 2))), true),
        Arguments.of(new LinkedHashSet<>(List.of(1, 2)), new LinkedHashSet<>(List.of(2, 1)), true),
        Arguments.of(
            Optional.of(Map.of(A, List.of())),
            Optional.of(new HashMap<>(Map.of(A, new ArrayList<>()))),
            true),
        Arguments.of(List.of(shared, shared), List.of(new Plain(1), new Plain(1)), true),
        Arguments.of(List.of(1, 2), List.of(2, 1), false),
        Arguments.of(List.of(1), Set.of(1), false),
        Arguments.of(List.of(1), List.of(1L), false),
        Arguments.of(List.of(A), List.of("a"), false),
        Arguments.of(new Retry(1), new Other.Retry(1), false),
        Arguments.of(Sort.BEAT, Other.Sort.BEAT, false),
        Arguments.of(new Retry(Mark.FIRST), new Retry(Mark.SECOND), false),
        Arguments.of(Set.of(new Plain(1), new Plain(1)), Set.of(new Plain(1)), false));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void timersMatchByContent(Object first, Object second, boolean areSame) {
    assertVerified(firings(first, context -> context.cancelTimer(second), areSame ? 0 : 1));
    assertVerified(firings(first, context -> context.setTimer(second), areSame ? 1 : 2));
    assertVerified(firings(first, context -> context.setTimer(second, SHORT), areSame ? 1 : 2));
  }

  private static Model firings(Object timer, Consumer<Context<Object>> then, int expected) {
    Script.Start start =
        (self, context) -> {
          context.setTimer(timer);
          then.accept(context);
        };
    return setup ->
        setup.atEnd(
            "fired", Script.node(setup, A, start, Script.COUNT), self -> self.count == expected);
  }
}
