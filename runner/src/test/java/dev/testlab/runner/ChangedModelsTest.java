package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.R;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.runner.ReplayResult.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Changes to a model that keep its bug, or only take it out of property values. None may replay as
 * fixed.
 */
class ChangedModelsTest extends ExplorerTestBase {
  record Book(int seat) {}

  record Reserve(int place) {}

  private Path traceOf(Model model, Options options) {
    return Testlab.explore(model, options).failures().get(0).trace().orElseThrow();
  }

  private void assertBecomes(Model before, Model after, Status status, String words) {
    ReplayResult result = Testlab.replay(traceOf(before, options()), after, options());
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(result.message()).contains(words);
  }

  /** Keeps the search near a trace from covering the whole model. */
  private static void addNoise(Setup setup) {
    for (int i = 0; i < 4; i++) {
      Script.node(
          setup,
          Address.of("noise" + i),
          Script.arms("tick"),
          (self, tick, context) -> {
            if (++self.count < 12) {
              context.setTimer(tick);
            }
          });
    }
  }

  private static Model booking(String parameter) {
    return setup -> {
      int bookings = setup.param(parameter, 2);
      Script.node(
          setup, A, Script.sends(R, IntStream.range(0, bookings).boxed().toArray()), Script.IGNORE);
      setup.always(
          "fits", Script.node(setup, R, Script.QUIET, Script.COUNT), self -> self.count < 3);
    };
  }

  @Test
  void aRenamedParameterIsStale() {
    Path trace = traceOf(booking("clients"), options().param("clients", 3));
    ReplayResult result = Testlab.replay(trace, booking("customers"), options());
    assertThat(result.status()).isEqualTo(Status.STALE);
    assertThat(result.message()).contains("no longer has the parameter clients");
  }

  private static Model electing(int nodes, String leader) {
    return setup -> {
      List<View<Integer>> roles = new ArrayList<>();
      for (int i = 0; i < nodes; i++) {
        roles.add(
            Script.node(
                    setup,
                    Address.of("n" + i),
                    (self, context) -> {
                      self.held = context.choose(List.of("backup", leader));
                      context.setTimer("boot");
                    },
                    (self, boot, context) -> self.count = self.held.equals(leader) ? 1 : 0)
                .map(self -> self.count));
      }
      setup.always("not_all_lead", View.all(roles), counts -> counts.contains(0));
    };
  }

  @Test
  void aRenamedOptionIsReproducedOrElseStale() {
    assertBecomes(electing(2, "master"), electing(2, "primary"), Status.REPRODUCED, "near");
    Path trace = traceOf(electing(9, "master"), Options.defaults().out(out));
    assertThat(Testlab.replay(trace, electing(9, "primary"), options()).message())
        .contains("no longer has the choice master");
  }

  /** A message goes back and forth many times, amid noise. */
  private static Model relaying(IntFunction<Object> message) {
    return setup -> {
      Script.Handler passes =
          (self, unused, context) -> context.send(context.sender(), message.apply(++self.count));
      Script.node(setup, A, Script.sends(B, message.apply(0)), passes);
      setup.always("short", Script.node(setup, B, Script.QUIET, passes), self -> self.count < 6);
      addNoise(setup);
    };
  }

  @Test
  void aRenamedMessageIsFollowed() {
    assertBecomes(relaying(Book::new), relaying(Reserve::new), Status.REPRODUCED, "near");
    assertBecomes(relaying(Book::new), relaying(n -> "seat " + n), Status.REPRODUCED, "near");
  }

  private static Model overtaking(Consumer<Setup> world) {
    return setup -> {
      world.accept(setup);
      Script.node(
          setup,
          A,
          (self, context) -> context.setTimer("go"),
          (self, go, context) -> Script.sends(R, 1, 2).run(self, context));
      setup.always(
          "in_order",
          Script.node(setup, R, Script.QUIET, Script.LOG),
          self -> self.log.indexOf(2) != 0);
    };
  }

  @Test
  void aStepThatTheWorldNoLongerAllowsIsStale() {
    assertBecomes(
        overtaking(setup -> {}),
        overtaking(setup -> setup.network(Network.fifo())),
        Status.STALE,
        "cannot happen");
  }

  private static Model restarting(int restarts, Object message) {
    return setup -> {
      var sender = Script.node(setup, A, Script.sends(R, message), Script.IGNORE);
      setup.restarts(restarts, List.of(sender)).betweenHandlersOnly();
      setup.always(
          "twice", Script.node(setup, R, Script.QUIET, Script.COUNT), self -> self.count < 3);
    };
  }

  @Test
  void aFaultThatIsGoneIsStaleWhateverElseChanged() {
    assertBecomes(
        restarting(2, "pay"), restarting(1, "charge"), Status.STALE, "no longer allows the fault");
  }

  /**
   * A lease is given away after a timeout, but its holder writes only within a short window after
   * that.
   */
  private static Model leasing(long timeoutMillis, boolean readsTheClock) {
    return setup -> {
      setup.time().pauses(0);
      var node =
          Script.node(
              setup,
              A,
              (self, context) -> {
                self.held = context.now();
                context.setTimer(
                    "expire", Duration.ofMillis(readsTheClock ? 1_000 : timeoutMillis));
              },
              (self, expire, context) -> {
                long late =
                    Duration.between((Instant) self.held, context.now()).toMillis() - timeoutMillis;
                self.count = late >= 0 && late < 200 ? 1 : 0;
              });
      setup.always("never_in_the_window", node, self -> self.count == 0);
    };
  }

  @ParameterizedTest
  @CsvSource({"1001, false", "1500, false", "999, false", "1001, true", "1090, true"})
  void aTimeoutThatHasGrownOnVirtualTimeIsReproduced(long millis, boolean readsTheClock) {
    Path trace =
        traceOf(leasing(1_000, readsTheClock), Options.defaults().out(out).strategy("random"));
    assertThat(Testlab.replay(trace, leasing(millis, readsTheClock), options()).status())
        .isEqualTo(Status.REPRODUCED);
  }

  /** Each request starts the server's warm-up over, so only a quiet client is served. */
  private static Model warmingUp(int wrap, boolean keepsProgress) {
    return setup -> {
      var client =
          Script.node(
              setup,
              A,
              Script.sends(R, "request"),
              (self, answer, context) -> {
                if (answer.equals("busy")) {
                  self.count = (self.count + 1) % wrap;
                  context.send(R, "request");
                } else {
                  self.disk = 1;
                }
              });
      Script.node(
          setup,
          R,
          Script.arms("warm"),
          (self, message, context) -> {
            if (message.equals("request")) {
              context.send(A, self.count == 2 ? "served" : "busy");
              self.count = self.count == 2 || keepsProgress ? self.count : 0;
            } else if (++self.count < 2) {
              context.setTimer(message);
            }
          });
      setup.eventually("served", client, self -> self.disk == 1);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "7, false, REPRODUCED",
    "300, false, REPRODUCED",
    "2000000000, false, STALE",
    "2000000000, true, FIXED"
  })
  void aCounterDoesNotFixALivelockThatOtherRunsEscape(
      int wrap, boolean keepsProgress, Status status) {
    assertBecomes(warmingUp(1, false), warmingUp(wrap, keepsProgress), status, "served");
  }

  private static Model preferring(String bad) {
    return setup -> {
      String first = Set.of("x", "y").iterator().next();
      Script.alone(Script.arms(first), Script.LOG, self -> !self.log.contains(bad)).define(setup);
    };
  }

  @Test
  void aBugThatMovedToAnotherStartUpIsReproduced() {
    assertBecomes(preferring("x"), preferring("y"), Status.REPRODUCED, "fine");
    assertBecomes(preferring("y"), preferring("x"), Status.REPRODUCED, "fine");
    assertBecomes(preferring("x"), preferring("z"), Status.FIXED, "fine");
  }

  private static Model notifying(int tries) {
    return setup -> {
      setup.network(Network.unordered().lossy(8));
      Script.node(
          setup, A, Script.sends(R, Collections.nCopies(tries, "paid").toArray()), Script.IGNORE);
      Script.node(
          setup,
          B,
          Script.sends(B, 1, 2, 3, 4, 5, 6),
          (self, message, context) -> self.seen.add(message));
      setup.atEnd(
          "told", Script.node(setup, R, Script.QUIET, Script.COUNT), self -> self.count > 0);
    };
  }

  @Test
  void moreTriesAreNoFixWhileAllCanBeLost() {
    assertBecomes(notifying(1), notifying(8), Status.REPRODUCED, "another run");
    assertBecomes(notifying(1), notifying(9), Status.FIXED, "along the trace");
  }
}
