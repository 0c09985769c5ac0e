package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.Specification;
import dev.testlab.View;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Users' code that throws, asks for too much, or takes long. */
class ThrowingTest extends ExplorerTestBase {
  private static final String NO_EXCEPTION = "no_exception_in_handler";

  private static final class OwnError extends Error {
    private static final long serialVersionUID = 1L;
  }

  private static boolean fails(Object ignored) {
    throw new OwnError();
  }

  static Stream<BiConsumer<Setup, View<Script>>> throwingProperties() {
    return Stream.of(
        (setup, node) -> setup.sometimes("p", node, ThrowingTest::fails),
        (setup, node) -> setup.eventually("p", node, ThrowingTest::fails),
        (setup, node) -> setup.leadsTo("p", node, ThrowingTest::fails, self -> true),
        (setup, node) -> setup.leadsTo("p", node, self -> false, ThrowingTest::fails),
        (setup, node) -> setup.always("p", node.map(ThrowingTest::fails), unused -> true),
        (setup, node) -> setup.always("p", node, self -> new int[Integer.MAX_VALUE].length > 0),
        (setup, node) ->
            setup.atEnd(
                "p",
                View.all(
                    List.of(
                        node.map(ThrowingTest::fails),
                        Script.node(setup, B, Script.QUIET, Script.IGNORE).map(self -> true))),
                unused -> true));
  }

  @ParameterizedTest
  @MethodSource("throwingProperties")
  void everyPartOfAPropertyThatThrowsViolatesIt(BiConsumer<Setup, View<Script>> property) {
    Model model =
        setup -> property.accept(setup, Script.node(setup, A, Script.QUIET, Script.IGNORE));
    assertThat(assertViolatedEverywhere(model, "p", 0).toString()).contains("p threw");
  }

  static final class Stack implements Specification<String> {
    final Deque<String> items = new ArrayDeque<>();

    @Override
    public Object apply(String operation) {
      return operation.equals("pop") ? items.pop() : items.add("item");
    }
  }

  /** A pop that is open first, and returns the item of a push, or one of nobody's. */
  private static Model popAndPush(boolean pushes) {
    return setup -> {
      Script.node(
          setup,
          A,
          (self, context) -> context.invoke("pop"),
          (self, message, context) -> context.complete("item"));
      Script.node(
          setup,
          B,
          Script.arms("go"),
          (self, message, context) -> {
            if (pushes) {
              context.invoke("push");
              context.complete(true);
            }
            context.send(A, "item");
          });
      setup.linearizable("is_a_stack", Stack::new);
    };
  }

  @Test
  void aSpecificationThatThrowsRulesOutThatOrderOnly() {
    assertVerifiedEverywhere(popAndPush(true));
    assertViolatedEverywhere(popAndPush(false), "is_a_stack", 2);
  }

  static Stream<Script.Handler> hugeAllocations() {
    return Stream.of(
        (self, message, context) -> self.count = new long[Integer.MAX_VALUE].length,
        (self, message, context) -> self.held = new ArrayList<>(Integer.MAX_VALUE),
        (self, message, context) -> self.held = "ab".repeat(Integer.MAX_VALUE));
  }

  @ParameterizedTest
  @MethodSource("hugeAllocations")
  void anAllocationThatNoHeapCouldHoldIsAnException(Script.Handler handler) {
    assertViolatedEverywhere(
        Script.alone(Script.arms("go"), handler, self -> true), NO_EXCEPTION, 1);
  }

  @Test
  void aFullHeapIsNot() {
    Script.Handler handler =
        (self, message, context) -> {
          throw new OutOfMemoryError("Java heap space");
        };
    assertThat(explore(Script.alone(Script.arms("go"), handler, self -> true)).verdict())
        .isEqualTo(Verdict.INCOMPLETE);
  }

  private static final class Chain implements Node<Object> {
    final Environment<Object> environment;
    long left;

    Chain(Environment<Object> environment, long tasks) {
      this.environment = environment;
      this.left = tasks;
    }

    @Override
    public void onStart(Context<Object> context) {
      if (--left > 0) {
        environment.executor().execute(() -> onStart(context));
      }
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {}
  }

  private static Model chain(long tasks) {
    return setup ->
        setup.atEnd(
            "done",
            setup.opaque(A, environment -> new Chain(environment, tasks)),
            chain -> chain.left == 0);
  }

  @Test
  @Tag("ci")
  void longFiniteWorkIsNoHang() {
    assertVerified(chain(1_500_000));
    assertVerified(
        Script.alone(
            (self, context) -> {
              for (int i = 0; i < 1_500_000; i++) {
                self.count += context.disk().names().size();
              }
            },
            Script.IGNORE,
            self -> self.count == 0));
  }

  @Test
  void endlessWorkIs() {
    Result result =
        Testlab.explore(chain(Long.MAX_VALUE), options().maxHandlerTime(Duration.ofMillis(200)));
    assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
    assertThat(result.message()).contains("must not block or loop for ever");
    assertError(
        Script.alone(
            (self, context) -> {
              while (self.count == 0) {
                context.send(A, "again");
              }
            },
            Script.IGNORE,
            self -> true),
        "probably loops for ever");
  }
}
