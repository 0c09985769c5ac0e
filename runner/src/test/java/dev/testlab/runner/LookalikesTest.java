package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Model;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** What differs must print differently, and an exception must show its causes. */
class LookalikesTest extends ExplorerTestBase {
  private static final String LONG = "row ".repeat(300);

  interface Order {
    record Created(int id) {}

    enum State {
      DONE
    }
  }

  interface Invoice {
    record Created(int id) {}

    enum State {
      DONE
    }
  }

  record Apply(IntUnaryOperator change) {}

  record Dump(String text) {}

  /** Returns the result of a model that fails if {@code second} arrives first. */
  private String race(Object first, Object second) {
    return assertViolated(
            Script.alone(
                Script.sends(A, first, second), Script.LOG, self -> self.log.indexOf(second) != 0),
            "fine",
            1)
        .toString();
  }

  @Test
  void twoClassesWithOneSimpleName() {
    assertThat(race(new Order.Created(1), new Invoice.Created(1)))
        .contains("gets Order.Created[1] from a before Invoice.Created[1] from a");
  }

  @Test
  void twoEnumsWithOneSimpleName() {
    assertThat(race(Order.State.DONE, Invoice.State.DONE))
        .contains("gets Order.State.DONE from a before Invoice.State.DONE from a");
  }

  @Test
  void twoLambdas() {
    Model model =
        Script.alone(
            (self, context) -> {
              context.send(A, new Apply(Math::incrementExact));
              context.send(A, new Apply(number -> number - 1));
            },
            (self, message, context) ->
                self.count = ((Apply) message).change().applyAsInt(self.count),
            self -> self.count >= 0);
    assertThat(assertViolated(model, "fine", 1).toString())
        .containsPattern(
            "gets Apply\\[IntUnaryOperator lambda Math::incrementExact] from a before"
                + " Apply\\[IntUnaryOperator lambda LookalikesTest::twoLambdas#\\d+]");
  }

  @Test
  void twoValuesThatDifferLate() {
    assertThat(race(new Dump(LONG + "first"), new Dump(LONG + "second")))
        .containsPattern("why: .*row first.* before .*row second");
    Model changing =
        Script.alone(
            (self, context) -> {
              self.held = LONG + "before";
              context.setTimer("go");
            },
            (self, go, context) -> self.held = LONG + "after",
            self -> !self.held.equals(LONG + "after"));
    assertThat(assertViolated(changing, "fine", 1).toString())
        .containsPattern("row before → …[a-z ]*row after");
  }

  @Test
  void anErrorShowsWhereTwoLongValuesDiffer() {
    Model model =
        Script.alone(
            Script.arms("go"),
            (self, go, context) ->
                self.held = LONG + ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime(),
            self -> true);
    assertThat(explore(model).message())
        .containsPattern("held was …[a-z ]+\\d+, then …[a-z ]+\\d+");
  }

  private static void fail() {
    throw new IllegalStateException(
        "script failed", new UncheckedIOException(new FileNotFoundException("schema.sql")));
  }

  @Test
  void causesAreShownWhereverCodeThrows() {
    String causes = "caused by java.io.FileNotFoundException: schema.sql";
    Result inHandler =
        assertViolated(
            Script.alone(Script.arms("go"), (self, go, context) -> fail(), self -> true),
            "no_exception_in_handler",
            1);
    assertThat(inHandler.message()).contains("script failed", causes);
    assertThat(inHandler.failures().get(0).trace().orElseThrow()).content().contains(causes);
    assertThat(
            explore(
                    Script.alone(
                        Script.QUIET,
                        Script.IGNORE,
                        self -> {
                          fail();
                          return true;
                        }))
                .message())
        .contains(causes);
    assertRefused(setup -> fail(), causes);
  }
}
