package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.COUNT;
import static dev.testlab.runner.Script.IGNORE;
import static dev.testlab.runner.Script.LOG;
import static dev.testlab.runner.Script.QUIET;
import static dev.testlab.runner.Script.R;
import static dev.testlab.runner.Script.arms;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Programs on which a plausible reduction misses a bug. Each runs under every strategy and
 * reduction, with its nodes declared in both orders.
 */
class TrapsTest extends ExplorerTestBase {
  private static final String TRAP = "trap";
  private static final Script.Start COUNTS_STARTS = (self, context) -> self.disk++;

  private record Part(Address<Object> address, Script.Start start, Script.Handler handler) {}

  /** {@code rest} gets the nodes in the order of {@code parts}, and declares the invariant. */
  private record Trap(
      String name,
      int steps,
      int maxDepth,
      List<Part> parts,
      BiConsumer<Setup, List<NodeRef<Script>>> rest) {
    Model model(boolean reversed) {
      return setup -> {
        List<NodeRef<Script>> nodes = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
          Part part = parts.get(reversed ? parts.size() - 1 - i : i);
          nodes.add(
              reversed ? 0 : i, Script.node(setup, part.address(), part.start(), part.handler()));
        }
        rest.accept(setup, nodes);
      };
    }
  }

  private static Trap trap(
      String name, int steps, BiConsumer<Setup, List<NodeRef<Script>>> rest, Part... parts) {
    return new Trap(name, steps, Integer.MAX_VALUE, List.of(parts), rest);
  }

  private static BiConsumer<Setup, List<NodeRef<Script>>> never(int node, Predicate<Script> isBad) {
    return (setup, nodes) -> setup.always(TRAP, nodes.get(node), isBad.negate());
  }

  private static BiConsumer<Setup, List<NodeRef<Script>>> neverCounts(Integer... counts) {
    return (setup, nodes) ->
        setup.always(
            TRAP,
            View.all(nodes.stream().map(node -> node.map(script -> script.count)).toList()),
            seen -> !seen.equals(List.of(counts)));
  }

  private static BiConsumer<Setup, List<NodeRef<Script>>> restartOf(int from, int to) {
    return (setup, nodes) -> setup.restarts(1, nodes.subList(from, to));
  }

  private static Part flag(Address<Object> address) {
    return new Part(address, (self, context) -> context.send(context.self(), "set"), COUNT);
  }

  private static List<Trap> traps() {
    Script.Handler failsAfterRestart =
        (self, message, context) -> self.count = self.disk > 1 ? 2 : 1;
    return List.of(
        trap("1 ignoring what an invariant reads", 1, neverCounts(0, 1), flag(A), flag(B)),
        trap(
            "2 DPOR with a plain visited set",
            3,
            never(0, r -> r.seen.equals(Set.of("b", "c"))),
            new Part(
                R,
                sends(R, "a", "b"),
                (self, message, context) -> {
                  if (self.seen.isEmpty()) {
                    context.send(A, "go");
                  }
                  self.seen.add(message);
                }),
            new Part(A, QUIET, (self, message, context) -> context.send(R, "c"))),
        trap(
            "3 an event put off for ever",
            1,
            never(1, b -> b.count == 1),
            new Part(
                A,
                arms("flip"),
                (self, message, context) -> {
                  self.count ^= 1;
                  context.setTimer(message);
                }),
            flag(B)),
        trap(
            "4 reversing only enabled races",
            2,
            never(0, r -> r.log.equals(List.of("c"))),
            new Part(R, sends(R, "a"), LOG),
            new Part(A, sends(A, "go"), (self, message, context) -> context.send(R, "c"))),
        trap(
            "5 cancelled timers",
            1,
            never(0, a -> a.count == 1),
            new Part(
                A,
                arms("timeout"),
                (self, message, context) -> {
                  self.count = message.equals("timeout") ? 1 : self.count;
                  context.cancelTimer("timeout");
                }),
            new Part(B, sends(A, "ack"), IGNORE)),
        trap(
            "6 a shared budget",
            1,
            restartOf(0, 2).andThen(never(1, b -> b.disk > 1)),
            new Part(A, COUNTS_STARTS, IGNORE),
            new Part(B, COUNTS_STARTS, IGNORE)),
        trap(
            "7 a message across a restart",
            2,
            restartOf(1, 2).andThen(never(1, b -> b.count == 2)),
            new Part(A, sends(B, "m"), IGNORE),
            new Part(B, COUNTS_STARTS, failsAfterRestart)),
        trap(
            "8 one queue per receiver",
            1,
            never(2, r -> r.log.equals(List.of("y")))
                .andThen((setup, nodes) -> setup.network(Network.fifo())),
            new Part(A, sends(R, "x"), IGNORE),
            new Part(B, sends(R, "y"), IGNORE),
            new Part(R, QUIET, LOG)),
        new Trap(
            "9 a depth bound with reduction",
            1,
            1,
            List.of(flag(A), flag(B)),
            never(1, b -> b.count == 1)),
        new Trap(
            "10 a depth bound with hashing",
            2,
            2,
            List.of(
                new Part(
                    A,
                    arms("step"),
                    (self, message, context) -> {
                      self.count = self.count == 0 ? context.choose(List.of(1, 2)) : self.count + 1;
                      if (self.count < 3) {
                        context.setTimer(message);
                      }
                    })),
            never(0, a -> a.count == 3)),
        trap(
            "11 symmetry with sleep sets",
            2,
            neverCounts(1, 1).andThen(Setup::symmetric),
            flag(A),
            flag(B)),
        trap(
            "12 idle deliveries and atEnd",
            2,
            (setup, nodes) -> setup.atEnd(TRAP, nodes.get(1), b -> b.count == 2),
            new Part(A, sends(B, "ready", "go"), IGNORE),
            new Part(
                B,
                QUIET,
                (self, message, context) ->
                    self.count += message.equals("ready") || self.count == 1 ? 1 : 0)),
        trap(
            "13 stale too early",
            2,
            restartOf(1, 2).andThen(never(1, b -> b.count == 1)),
            new Part(A, sends(B, "m"), IGNORE),
            new Part(
                B, COUNTS_STARTS, (self, message, context) -> self.count = self.disk > 1 ? 1 : 0)),
        commutingOnlyAtFirst("a", "b"),
        commutingOnlyAtFirst("b", "a"));
  }

  private static Trap commutingOnlyAtFirst(String first, String second) {
    return trap(
        "14 commuting only at first: c, " + first + ", " + second,
        3,
        never(1, r -> r.log.equals(List.of(first, second))),
        new Part(A, sends(R, "a", "b", "c"), IGNORE),
        new Part(
            R,
            QUIET,
            (self, message, context) ->
                (self.seen.contains("c") ? self.log : self.seen).add(message)));
  }

  @TestFactory
  @Tag("ci")
  Stream<DynamicTest> everyTrapIsFound() {
    Map<String, Options> searches =
        new TreeMap<>(Map.of("stateless", options().strategy("stateless")));
    List.of(
            "none",
            "auto",
            "idle",
            "stale",
            "dpor",
            "symmetry",
            "idle,stale,dpor",
            "idle,stale,dpor,symmetry")
        .forEach(reduction -> searches.put(reduction, options().reduction(reduction)));
    return traps().stream()
        .map(
            trap ->
                dynamicTest(
                    trap.name(),
                    () ->
                        searches.forEach(
                            (name, options) -> {
                              for (boolean reversed : List.of(false, true)) {
                                Result result =
                                    Testlab.explore(
                                        trap.model(reversed), options.maxDepth(trap.maxDepth()));
                                assertThat(
                                        result.failures().stream()
                                            .map(
                                                failure ->
                                                    failure.invariant() + " in " + failure.steps()))
                                    .as("%s, reversed %s: %s", name, reversed, result)
                                    .containsExactly(TRAP + " in " + trap.steps());
                                assertThat(
                                        Testlab.replay(
                                                result.failures().get(0).trace().orElseThrow(),
                                                trap.model(reversed),
                                                options)
                                            .status())
                                    .isEqualTo(ReplayResult.Status.REPRODUCED);
                              }
                            })));
  }
}
