package dev.testlab.internal.space;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.ExternalService;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.table.Watch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class SemanticsVersionTest {
  static final class Waiter implements Node<Object> {
    @Constant final Object timer;

    Waiter(Object timer) {
      this.timer = timer;
    }

    @Override
    public void onStart(Context<Object> context) {
      context.setTimer(timer);
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {}
  }

  private static Optional<String> change(Object timer, BiConsumer<Setup, NodeRef<Waiter>> more) {
    Definition definition =
        Definition.of(
            setup -> {
              var node = setup.node(Address.of("a"), () -> new Waiter(timer));
              setup.always("fine", node, waiter -> true);
              more.accept(setup, node);
            },
            Map.of());
    Semantics semantics = Semantics.of(() -> definition, new Watch());
    assertThat(semantics.fork(() -> false).starts(0)).hasSize(1);
    return SemanticsVersion.changedSinceVersion1(semantics);
  }

  private static String reason(BiConsumer<Setup, NodeRef<Waiter>> more) {
    return change("timer", more).orElse("none");
  }

  @Test
  void aModelThatMeansWhatItDidHasNoReason() {
    assertThat(
            reason(
                (setup, node) -> {
                  setup.network(Network.unordered().duplicating());
                  setup.limitTimers(2);
                  setup.restarts(2, List.of(node)).betweenHandlersOnly();
                }))
        .isEqualTo("none");
  }

  @Test
  void eachChangeIsNamed() {
    assertThat(reason((setup, node) -> setup.time())).contains("setup.time()");
    assertThat(reason((setup, node) -> setup.restarts(2, List.of(node))))
        .contains("second restart");
    assertThat(reason((setup, node) -> setup.leadsTo("l", node, any -> true, any -> true)))
        .contains("trigger");
    assertThat(
            reason(
                (setup, node) -> {
                  setup.network(Network.unordered().duplicating());
                  setup.atEnd("e", node, any -> true);
                }))
        .contains("duplicating()");
    assertThat(
            reason(
                (setup, node) -> {
                  setup.limitTimers(2);
                  setup.eventually("e", node, any -> true);
                }))
        .contains("limitTimers");
    assertThat(
            reason(
                (setup, node) ->
                    setup.node(
                        Address.of("b"), () -> new ExternalService<>(1, (request, answer) -> 1))))
        .contains("ExternalService");
    assertThat(change(Optional.of(List.of(1)), (setup, node) -> {}).orElseThrow())
        .contains("match by content");
  }
}
