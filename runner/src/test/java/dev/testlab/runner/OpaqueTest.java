package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.R;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class OpaqueTest extends ExplorerTestBase {
  /** Code as a library would have it: futures, capturing lambdas, and a timeout on an executor. */
  static final class Caller implements Node<Object> {
    final Environment<Object> environment;
    final CompletableFuture<Object> reply = new CompletableFuture<>();
    final List<String> outcomes = new ArrayList<>();

    Caller(Environment<Object> environment) {
      this.environment = environment;
    }

    @Override
    public void onStart(Context<Object> context) {
      Future<?> timeout =
          environment.executor().schedule(() -> outcomes.add("timed out"), 1, TimeUnit.SECONDS);
      var unused =
          reply.thenAcceptAsync(
              value -> {
                timeout.cancel(false);
                outcomes.add("got " + value.equals("pong"));
              },
              environment.executor());
      context.send(R, "ping" + environment.random().nextInt(100));
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      reply.complete(message);
    }
  }

  private static Model calling(Predicate<Caller> invariant) {
    return setup -> {
      Script.node(setup, R, Script.QUIET, (self, message, context) -> context.send(A, "pong"));
      setup.always("fine", setup.opaque(A, Caller::new), invariant);
    };
  }

  @Test
  void itMixesWithOrdinaryNodesAndItsTasksAreTimers() {
    assertThat(
            assertViolatedEverywhere(calling(caller -> caller.outcomes.size() < 2), "fine", 3)
                .toString())
        .contains("timer Task[task, 0]");
    assertVerified(calling(caller -> !caller.outcomes.equals(List.of("got true", "timed out"))));
  }

  @Test
  void whatAViewChangesIsSeenByNobody() {
    assertVerified(
        calling(
            caller ->
                caller.outcomes.add("meddled")
                    && Collections.frequency(caller.outcomes, "meddled") == 1));
  }

  private static Model opaque(Consumer<Environment<Object>> start, Consumer<Setup> more) {
    return setup -> {
      NodeRef<Node<Object>> node =
          setup.opaque(
              A,
              environment -> {
                start.accept(environment);
                return (message, context) -> {};
              });
      setup.restarts(1, List.of(node));
      setup.always("at_most_two", node.effects(Object.class), effects -> effects.size() <= 2);
      more.accept(setup);
    };
  }

  @Test
  void itsDiskAndClockOutliveARestartAndAPeriodicTaskRenews() {
    Model model =
        opaque(
            environment -> {
              if (environment.disk().read("started").isEmpty()) {
                environment.disk().write("started", true);
                environment.disk().sync();
                var unused =
                    environment
                        .executor()
                        .scheduleAtFixedRate(
                            () -> environment.effect(environment.clock().instant()),
                            1,
                            2,
                            TimeUnit.SECONDS);
              }
            },
            setup -> setup.time().pauses(0));
    assertThat(assertViolated(model, "at_most_two", 3).toString())
        .contains("00:00:01Z, 2000-01-01T00:00:03Z, 2000-01-01T00:00:05Z");
  }

  private static void later(Environment<Object> environment, Runnable task) {
    var unused = environment.executor().schedule(task, 1, TimeUnit.SECONDS);
  }

  @Test
  void eachLambdaHasItsOwnLimitOfFirings() {
    Model model =
        opaque(
            environment -> {
              later(environment, () -> environment.effect("one"));
              later(environment, () -> environment.effect("two"));
              var unused =
                  environment
                      .executor()
                      .schedule(() -> environment.effect("three"), 1, TimeUnit.SECONDS);
            },
            setup -> setup.limitTimers(1));
    assertViolated(model, "at_most_two", 3);
  }

  @Test
  void aFactoryThatThrowsForTheViewOfADownNodeIsNamed() {
    assertError(
        setup -> {
          var loader = setup.opaque(A, Loader::new);
          setup.crashes(1, List.of(loader));
          setup.diskFaults(1, 0, List.of(loader));
          setup.always("fine", loader, node -> node.loaded < 3);
        },
        "while it is down needs its factory",
        "Damaged");
  }

  @Test
  void aScheduledTaskThatThrowsIsAViolation() {
    Runnable failing =
        () -> {
          throw new IllegalStateException("late");
        };
    assertViolated(
        opaque(
            environment -> {
              var unused = environment.executor().schedule(failing, 1, TimeUnit.SECONDS);
            },
            setup -> {}),
        "no_exception_in_handler",
        1);
  }

  @Test
  void nondeterminismIsAnError() {
    assertError(
        opaque(environment -> environment.effect(System.nanoTime()), setup -> {}), "system clock");
  }

  @Test
  void theCodecsRefusalPointsHere() {
    assertError(
        Script.alone(
            (self, context) -> self.held = new CompletableFuture<>(), Script.IGNORE, node -> true),
        "setup.opaque(...)");
  }

  private static final class Loader implements Node<Object> {
    int loaded;

    Loader(Environment<Object> environment) {
      loaded = environment.disk().<Integer>read("value").orElse(0);
    }

    @Override
    public void onStart(Context<Object> context) {
      context.setTimer("store");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      context.disk().write("value", 1);
      loaded = 2;
    }
  }

  @Test
  void viewsTellApartTheDisksOfANodeThatIsDown() {
    assertViolated(
        setup -> {
          var loader = setup.opaque(Script.A, Loader::new);
          var other = Script.node(setup, Script.B, Script.QUIET, Script.IGNORE);
          setup.crashes(1, List.of(loader));
          setup.always(
              "never_one", View.of(loader, other, (a, b) -> a.loaded + b.count), sum -> sum != 1);
        },
        "never_one",
        2);
  }
}
