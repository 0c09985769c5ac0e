package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.IGNORE;
import static dev.testlab.runner.Script.QUIET;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.node;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.View;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * A mistake in a model gets a message that says what to change, and is never taken for a bug in the
 * protocol.
 */
class MistakesTest extends ExplorerTestBase {
  private static int counter;

  private final Thread uncopyable = Thread.currentThread();

  enum Mode {
    FAST,
    VERY_SAFE
  }

  private static Model onMessage(Script.Handler handler) {
    return alone(sends(A, "go"), handler, node -> true);
  }

  private static <N extends Node<Object>> Model only(Supplier<N> factory) {
    return setup -> setup.always("fine", setup.node(A, factory), node -> true);
  }

  private abstract static class Ticking implements Node<Object> {
    @Override
    public void onStart(Context<Object> context) {
      context.setTimer("tick");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {}
  }

  @Test
  void declarations() {
    assertRefused(setup -> {}, "no node");
    assertRefused(setup -> node(setup, A, QUIET, IGNORE), "no property", "setup.always");
    assertRefused(
        setup -> List.of(A, A).forEach(address -> node(setup, address, QUIET, IGNORE)),
        "two nodes have the address a");
    assertRefused(setup -> setup.network(Network.fifo().duplicating()), "no fifo order");
    assertRefused(
        setup -> setup.network(Network.unordered().duplicating().lossy(1)), "remove lossy");
    assertRefused(setup -> setup.restarts(-1, List.of()), "cannot be negative");
    assertRefused(
        setup -> setup.restarts(1, Collections.nCopies(2, node(setup, A, QUIET, IGNORE))),
        "listed twice");
    assertRefused(
        setup -> setup.always("p", new View<Object>() {}, value -> true), "did not declare");
    assertRefused(
        setup ->
            List.of(A, B)
                .forEach(
                    address ->
                        setup.always("p", node(setup, address, QUIET, IGNORE), node -> true)),
        "two properties are called p");
    assertRefused(setup -> Integer.parseInt("x"), "define method threw", "MistakesTest.java");
  }

  @Test
  void parameters() {
    Probe values = new Probe();
    Model model =
        setup -> {
          values.note(
              List.of(
                  setup.param("size", 1),
                  setup.param("big", 1L),
                  setup.param("on", false),
                  setup.param("key", "k"),
                  setup.param("mode", Mode.FAST)));
          onMessage(IGNORE).define(setup);
        };
    Testlab.explore(
        model,
        options()
            .param("size", 3)
            .param("big", "9999999999")
            .param("on", "TRUE")
            .param("mode", "very-safe"));
    assertThat(values.distinct()).containsExactly("[3, 9999999999, true, k, VERY_SAFE]");
    Map.of(
            options().param("sise", 1), "no parameter sise. Did you mean size?",
            options().param("size", "9999999999"), "size must be a whole number that fits an int",
            options().param("on", "yes"), "on must be true or false, not 'yes'",
            options().param("mode", "slow"), "one of [FAST, VERY_SAFE]")
        .forEach(
            (options, message) ->
                assertThatThrownBy(() -> Testlab.explore(model, options))
                    .hasMessageContaining(message));
  }

  @Test
  void misuseOfTheContext() {
    assertError(
        onMessage((self, message, context) -> context.send(Address.of("aa"), "x")),
        "node a, on go from a",
        "sends to aa",
        "Did you mean a?",
        "MistakesTest.java");
    assertError(onMessage((self, message, context) -> context.choose(List.of())), "empty list");
    assertError(onMessage((self, message, context) -> context.setTimer(null)), "null as a message");
    assertError(
        onMessage((self, message, context) -> self.held = context), "Script.held holds a Context");
    assertError(
        onMessage(
            (self, message, context) -> {
              try {
                context.send(B, "x");
              } catch (Throwable swallowed) {
                self.count++;
              }
            }),
        "sends to b");
  }

  @Test
  void whatCannotBeCopiedIsNamedWithItsPath() {
    assertError(
        onMessage((self, message, context) -> self.log.add(Optional.of(new Thread()))),
        "node a, on go from a",
        "Script.log[0] holds a java.lang.Thread",
        "setup.adapter");
    assertError(
        onMessage(
            (self, message, context) ->
                context.send(A, new ArrayList<>(List.of(new IdentityHashMap<>().values())))),
        "cannot copy a message: ArrayList[0]");
    assertError(
        only(
            () ->
                new Ticking() {
                  @Override
                  public String toString() {
                    return uncopyable.getName();
                  }
                }),
        "the outer object of this inner class");
  }

  static final class Part {
    @Durable int misplaced;
  }

  static final class StaticMark extends Ticking {
    @Durable static int misplaced;
  }

  static final class ChangesConstant extends Ticking {
    @Constant final List<Object> log = new ArrayList<>();

    @Override
    public void onMessage(Object message, Context<Object> context) {
      log.add(message);
    }
  }

  static final class ConstantSharesState extends Ticking {
    final List<Object> log = new ArrayList<>();
    @Constant final Consumer<Object> logger = log::add;
  }

  @Test
  void misplacedMarks() {
    assertError(
        onMessage((self, message, context) -> self.held = new Part()),
        "Script.held",
        "misplaced",
        "only on a node's own fields");
    assertRefused(only(StaticMark::new), "StaticMark.misplaced is static");
    assertError(
        only(ChangesConstant::new), "@Constant field ChangesConstant.log of node a changed");
    assertError(
        only(ConstantSharesState::new), "ConstantSharesState.logger", "shares a mutable object");
    ConstantSharesState same = new ConstantSharesState();
    assertRefused(only(() -> same), "returns the same object each time");
  }

  static final class ConstantViewOfState extends Ticking {
    final Map<String, Integer> balances = new HashMap<>(Map.of("a", 0));
    @Constant final Collection<String> accounts = balances.keySet();

    @Override
    public void onMessage(Object message, Context<Object> context) {
      balances.put("a", 1);
    }
  }

  static final class WrapsDurable extends Ticking {
    @Durable final List<Object> ledger = new ArrayList<>();
    final List<Object> readOnly = Collections.unmodifiableList(ledger);
  }

  static final class ConstantBesideFullQueue extends Ticking {
    @Constant final String name = "a";
    final Collection<Object> queue = new ArrayBlockingQueue<>(1, false, List.of(1));
  }

  static final class BuiltAroundDurable extends Ticking {
    @Durable final List<Object> ledger = new ArrayList<>();
    final Optional<List<Object>> service = Optional.of(ledger);
  }

  static final class Given extends Ticking {
    final List<Object> database;
    final boolean writes;
    int size;

    Given(List<Object> database, boolean writes) {
      this.database = database;
      this.writes = writes;
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      database.addAll(writes ? List.of(message) : List.of());
      size = database.size();
    }
  }

  @Test
  void sharingThatCopyingWouldCut() {
    assertError(only(ConstantViewOfState::new), "ConstantViewOfState.accounts", "remove the mark");
    assertRefused(
        setup -> {
          var a = setup.node(A, WrapsDurable::new);
          setup.restarts(1, List.of(a));
          setup.always("fine", a, node -> true);
        },
        "WrapsDurable.readOnly",
        "connect the two in onStart");
    assertRefused(
        setup -> {
          var a = setup.node(A, BuiltAroundDurable::new);
          setup.restarts(1, List.of(a));
          setup.always("fine", a, node -> true);
        },
        "BuiltAroundDurable.service",
        "connect the two in onStart");
    Function<Boolean, Model> twoNodes =
        writes ->
            setup -> {
              List<Object> database = new ArrayList<>();
              setup.node(B, () -> new Given(database, writes));
              only(() -> new Given(database, writes)).define(setup);
            };
    assertError(
        twoNodes.apply(true), "the ArrayList that the factory of node", "which a step changes");
    assertVerified(twoNodes.apply(false));
    assertVerified(only(ConstantBesideFullQueue::new));
  }

  @Test
  void aPropertyThatReadsAStaticIsCaught() {
    AtomicInteger captures = new AtomicInteger();
    assertError(
        alone(
            sends(A, "go"),
            (self, message, context) -> captures.incrementAndGet(),
            node -> captures.get() <= 1),
        "property fine is not deterministic");
  }

  @Test
  void nondeterminismIsAnErrorThatNamesTheStep() {
    assertError(
        onMessage((self, message, context) -> self.held = System.nanoTime()),
        "node a, on go from a",
        "system clock");
    assertError(
        onMessage((self, message, context) -> self.count = ++counter),
        "node a, on go from a",
        "MistakesTest.counter");
    assertError(
        onMessage(
            (self, message, context) ->
                self.held = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()),
        "node a, on go from a",
        "not deterministic");
    assertError(
        alone(QUIET, IGNORE, node -> ++counter % 2 == 0), "property fine is not deterministic");
  }

  @Test
  void aStaticThatAnotherHandlerSetsLaterIsCaught() {
    AtomicBoolean flag = new AtomicBoolean();
    assertError(
        alone(
            sends(A, "read"),
            (self, message, context) -> {
              if (message.equals("read")) {
                self.held = flag.get();
                context.send(A, "write");
              } else {
                flag.set(true);
              }
            },
            node -> true),
        "on read from a",
        "held was false, then true");
  }

  @Test
  void theOrderOfASetDoesNotMatterWhereTheNetworkHidesIt() {
    assertVerified(
        alone(
            sends(A, Set.of("x", "y")),
            (self, message, context) -> {
              if (message instanceof Set<?> set) {
                set.forEach(element -> context.send(A, element));
                self.held = context.choose(List.copyOf(set));
              }
            },
            node -> true));
  }
}
