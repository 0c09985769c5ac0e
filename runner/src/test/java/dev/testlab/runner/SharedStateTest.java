package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static dev.testlab.runner.Script.node;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedStateTest extends ExplorerTestBase {
  private static int calls;
  private static final Map<Object, Integer> CACHE = new HashMap<>();

  /** Two nodes run the handler once each. */
  private static Model both(Script.Handler handler, Predicate<Script> invariant) {
    return setup -> {
      setup.always("a_is_fine", node(setup, A, arms("go"), handler), invariant);
      setup.always("b_is_fine", node(setup, B, arms("go"), handler), invariant);
    };
  }

  @Test
  void aCounterOrCacheThatNothingDependsOnIsAllowed() {
    assertVerified(both((self, message, context) -> calls++, node -> true));
    assertVerified(
        both(
            (self, message, context) -> self.count = CACHE.computeIfAbsent(message, key -> 2),
            node -> node.count <= 2));
    assertThat(calls).isZero();
  }

  @Test
  void aQuotaInAStaticIsAnErrorHoweverLateItRunsOut() {
    assertError(
        alone(
            sends(A, IntStream.range(0, 5).boxed().toArray()),
            (self, message, context) -> self.held = ++calls > 4,
            node -> true),
        "SharedStateTest.calls");
  }

  @Test
  void evenIfThatTakesLongerThanAnyRunThatIsTried() {
    assertError(
        alone(
            arms("go"),
            (self, message, context) -> {
              self.held = ++calls > 10_000_000;
              context.setTimer(message);
            },
            node -> true),
        "SharedStateTest.calls");
  }

  @Test
  void aStoreThatNodesShareDeepDownIsAnError() {
    Map<String, List<Set<Object>>> store = Map.of("keys", List.of(new HashSet<>()));
    assertError(
        both(
            (self, message, context) -> self.held = store.get("keys").get(0).add(message),
            node -> !Boolean.FALSE.equals(node.held)),
        "which a step changes");
  }

  @Test
  void soIsOneThatOnlyAPropertyReads() {
    List<Object> charges = new ArrayList<>();
    assertError(
        both((self, message, context) -> charges.add(message), node -> charges.size() < 2),
        "is_fine");
  }

  static final class Gateway implements Node<Object> {
    @Constant final BooleanSupplier isFirstCall;
    boolean sawRepeat;

    Gateway() {
      int[] count = {0};
      isFirstCall = () -> count[0]++ == 0;
    }

    @Override
    public void onStart(Context<Object> context) {
      List.of(1, 2).forEach(context::setTimer);
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      sawRepeat |= !isFirstCall.getAsBoolean();
    }
  }

  @Test
  void andSoIsStateInsideAConstant() {
    assertError(
        setup -> setup.always("fine", setup.node(A, Gateway::new), node -> !node.sawRepeat),
        "Gateway.isFirstCall");
  }
}
