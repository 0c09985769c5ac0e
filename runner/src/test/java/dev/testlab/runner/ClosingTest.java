package dev.testlab.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.Model;
import dev.testlab.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an opaque node registers is closed, once, whichever way its copy goes out of use. */
class ClosingTest extends ExplorerTestBase {
  private static final Address<Integer> STORE = Address.of("store");

  /** Counts in a system property, since a search has statics of its own. */
  private static int count(String name, int more) {
    synchronized (System.getProperties()) {
      int count = Integer.getInteger(ClosingTest.class + name, 0) + more;
      System.setProperty(ClosingTest.class + name, String.valueOf(count));
      return count;
    }
  }

  static final class Store implements Node<Integer> {
    final List<Integer> log = new ArrayList<>();
    boolean isClosed;

    Store(Environment<Integer> environment) {
      count("opened", 1);
      environment.closeLater(
          (AutoCloseable)
              () -> {
                count("closed", 1);
                isClosed = true;
                environment.send(STORE, -1);
              });
    }

    @Override
    public void onStart(Context<Integer> context) {
      List.of(1, 2, 3, 4).forEach(entry -> context.send(STORE, entry));
    }

    @Override
    public void onMessage(Integer entry, Context<Integer> context) {
      assert !isClosed && entry > 0;
      log.add(entry);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"exhaustive", "stateless", "random"})
  void everyCopyIsClosedAndNoneIsUsedAfterwards(String strategy) {
    int before = count("opened", 0);
    Model model =
        setup -> {
          List.of("System.setProperty", "Integer.getInteger", "System.getProperties")
              .forEach(setup::allow);
          var store = setup.opaque(STORE, Store::new);
          setup.restarts(1, List.of(store)).betweenHandlersOnly();
          setup.always("short", store.map(node -> node.log.size()), size -> size < 5);
        };
    Result result = Testlab.explore(model, options().strategy(strategy).maxRuns(200));
    assertThat(result.failures()).extracting(Failure::invariant).containsExactly("short");
    assertThat(count("opened", 0)).isGreaterThan(before + 48).isEqualTo(count("closed", 0));
  }

  private static Model closingWith(AutoCloseable close) {
    return setup ->
        setup.always(
            "fine",
            setup
                .opaque(
                    STORE,
                    environment -> {
                      environment.closeLater(close);
                      return (Node<Integer>) (entry, context) -> {};
                    })
                .effects(String.class),
            List::isEmpty);
  }

  @Test
  void whatClosingThrowsIsNoFinding() {
    Result result =
        Testlab.explore(
            closingWith(
                () -> {
                  throw new AssertionError("work is pending");
                }),
            options());
    assertThat(result.verdict()).isEqualTo(Verdict.VERIFIED);
  }

  @Test
  void closingThatHangsIsAnError() {
    Result result =
        Testlab.explore(
            closingWith(() -> new CountDownLatch(1).await()),
            options().maxHandlerTime(Duration.ofMillis(300)));
    assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
    assertThat(result.message())
        .startsWith("node store, in closing a resource: it has not returned");
  }

  @Test
  void closingThatIsCutShortIsNoted() {
    Result result =
        Testlab.explore(closingWith(() -> CompletableFuture.runAsync(() -> {}).join()), options());
    assertThat(result.toString())
        .contains("a resource of node store may still be open", "hands work to another thread");
  }
}
