package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.R;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Crashes;
import dev.testlab.Disk;
import dev.testlab.ExternalService;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Partitions;
import dev.testlab.Register;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Crashes, partitions, disks and effects, under every strategy. */
class FaultsTest extends ExplorerTestBase {
  @Test
  void anIdleNodeThatCrashesIsANewState() {
    Model model =
        setup -> {
          var node = Script.node(setup, A, Script.QUIET, Script.IGNORE);
          setup.crashes(1, List.of(node));
          setup.always("is_up", node.isUp(), isUp -> isUp);
        };
    assertThat(assertViolatedEverywhere(model, "is_up", 1).toString())
        .contains("crash", "(up) true → false");
  }

  private static Model crashing(boolean recovers, BiConsumer<Setup, NodeRef<Script>> property) {
    return setup -> {
      Script.node(setup, B, Script.sends(A, "m"), Script.IGNORE);
      var node =
          Script.node(
              setup,
              A,
              (self, context) -> {
                self.disk++;
                context.setTimer(self.disk);
              },
              Script.LOG);
      Crashes crashes = setup.crashes(2, List.of(node));
      if (recovers) {
        crashes.recovering();
      }
      property.accept(setup, node);
    };
  }

  @Test
  void aCrashedNodeStaysDownAndLosesWhatReachesIt() {
    assertVerified(
        crashing(
            false, (setup, node) -> setup.always("starts_once", node, self -> self.disk == 1)));
    assertViolatedEverywhere(
        crashing(
            false, (setup, node) -> setup.atEnd("got_it", node, self -> self.log.contains("m"))),
        "got_it",
        2);
  }

  @Test
  void aNodeThatRecoversIsUpAtTheEndAndItsOldTimerNeverFires() {
    assertVerified(
        crashing(
            true,
            (setup, node) -> {
              setup.atEnd("is_up", node.isUp(), isUp -> isUp);
              setup.always(
                  "no_old_timer",
                  node,
                  self ->
                      self.log.stream()
                          .allMatch(entry -> entry.equals("m") || entry.equals(self.disk)));
              setup.sometimes(
                  "starts_thrice", node, self -> self.disk == 3 && self.log.contains("m"));
            }));
  }

  /** Its recovery moves a record from one place to another, and has it in neither for a moment. */
  private static Model migrating(int crashes) {
    return setup -> {
      var node =
          Script.node(
              setup,
              A,
              (self, context) -> {
                int record = self.disk;
                if (record > 0) {
                  self.disk = -1;
                  context.effect("moved");
                }
                self.disk = record == 0 ? 1 : record;
              },
              Script.IGNORE);
      setup.crashes(crashes, List.of(node)).recovering();
      setup.always("keeps_its_record", node, self -> self.disk == 1);
    };
  }

  @Test
  void aSecondCrashCanStrikeInsideTheRecovery() {
    assertVerified(migrating(1));
    assertThat(assertViolatedEverywhere(migrating(2), "keeps_its_record", 2).toString())
        .contains("effect 1");
  }

  @Test
  void aCrashCanStrikeBetweenACompletionAndItsRecord() {
    Model model =
        setup -> {
          var node =
              Script.node(
                  setup,
                  A,
                  (self, context) -> context.setTimer(self.disk++ == 0 ? "write" : "read"),
                  (self, message, context) -> {
                    if (message.equals("read")) {
                      context.invoke(new Register.Read());
                      context.complete(self.disk > 10 ? 1 : 0);
                    } else {
                      context.invoke(new Register.Write(1));
                      context.complete(null);
                      self.disk = 10;
                    }
                  });
          setup.restarts(1, List.of(node));
          setup.linearizable("is_a_register", () -> new Register(0));
        };
    assertThat(assertViolatedEverywhere(model, "is_a_register", 2).toString())
        .contains("restart after complete 1");
  }

  private static Model pingPong(boolean oneWay) {
    return setup -> {
      var a = Script.node(setup, A, Script.sends(B, 1, 2), Script.LOG);
      var b = Script.node(setup, B, Script.sends(A, 1), Script.LOG);
      var outsider = Script.node(setup, R, Script.sends(R, 1), Script.LOG);
      setup.network(Network.fifo());
      Partitions partitions = setup.partitions(1, List.of(a, b));
      if (oneWay) {
        partitions.oneWayToo();
      }
      setup.always("no_gap", b, node -> !node.log.equals(List.of(2)));
      setup.atEnd("the_outsider_loses_nothing", outsider, node -> node.log.size() == 1);
    };
  }

  @Test
  void aPartitionLosesWhatCrossesItAndHeals() {
    assertThat(assertViolatedEverywhere(pingPong(false), "no_gap", 4).toString())
        .contains("partition a | b", "1 from a is lost to the partition", "heal a | b");
    Options all = options().keepGoing(true);
    assertThat(Testlab.explore(pingPong(true), all).failures())
        .extracting(Failure::invariant)
        .containsExactly("no_gap");
    assertThat(Testlab.explore(pingPong(true), all).states())
        .isGreaterThan(Testlab.explore(pingPong(false), all).states());
  }

  /**
   * Writes x = 1, syncs, and writes x = 2, x = 3 and y = 1; returns what it can find after a
   * restart.
   */
  private Set<String> afterARestart(int tears, int corruptions) {
    Probe found = new Probe();
    assertVerified(
        setup -> {
          var node =
              Script.node(
                  setup,
                  A,
                  (self, context) -> {
                    Disk disk = context.disk();
                    if (self.disk++ == 0) {
                      disk.write("x", 1);
                      disk.sync();
                      List.of(2, 3).forEach(value -> disk.write("x", value));
                      disk.write("y", 1);
                      assert disk.read("x").equals(Optional.of(3))
                          && disk.names().equals(List.of("x", "y"));
                    } else {
                      self.held = read(disk, "x") + read(disk, "y");
                    }
                  },
                  Script.IGNORE);
          setup.restarts(1, List.of(node));
          setup.diskFaults(tears, corruptions, List.of(node));
          setup.always("noted", node, self -> self.held == null || found.note(self.held));
        });
    return found.distinct();
  }

  private static String read(Disk disk, String name) {
    try {
      return disk.read(name).map(String::valueOf).orElse("-");
    } catch (Disk.Damaged e) {
      return "!";
    }
  }

  @Test
  void aRestartLosesOrTearsWhatWasNotSyncedAndCorruptionStrikesAnything() {
    assertThat(afterARestart(0, 0)).containsExactlyInAnyOrder("1-", "2-", "3-", "11", "21", "31");
    assertThat(afterARestart(1, 0)).hasSize(11).contains("!-", "!1", "1!").doesNotContain("!!");
    assertThat(afterARestart(1, 1)).hasSize(12);
  }

  @Test
  void aRestartCanStrikeBetweenAnEffectAndItsRecord() {
    Model model =
        setup -> {
          var node =
              Script.node(
                  setup,
                  A,
                  Script.arms("charge"),
                  (self, message, context) -> {
                    if (self.disk == 0) {
                      context.effect("capture");
                      self.disk = 1;
                    }
                  });
          setup.restarts(1, List.of(node));
          setup.always("captured_once", node.effects(String.class), effects -> effects.size() <= 1);
        };
    assertThat(assertViolatedEverywhere(model, "captured_once", 2).toString())
        .contains("restart after effect 1", "{capture} → {capture, capture}");
  }

  @Test
  void anExternalServiceSucceedsFailsOrTimesOutEitherWay() {
    Probe endings = new Probe();
    assertVerified(
        setup -> {
          var caller = Script.node(setup, A, Script.sends(R, "pay"), Script.LOG);
          var service =
              setup.node(R, () -> new ExternalService<Object>(1, (request, answer) -> answer));
          setup.atEnd(
              "noted",
              View.of(
                  caller,
                  service.effects(String.class),
                  (node, done) -> List.of(node.log.get(0), done.size())),
              endings::note);
        });
    assertThat(endings.distinct())
        .containsExactlyInAnyOrder(
            "[SUCCEEDED, 1]", "[FAILED, 0]", "[TIMED_OUT, 0]", "[TIMED_OUT, 1]");
  }

  sealed interface Note {}

  record Used() implements Note {}

  record Unused() implements Note {}

  static final class Reader implements Node<Note> {
    int count;

    @Override
    public void onStart(Context<Note> context) {
      context.setTimer(new Used());
    }

    @Override
    public void onMessage(Note note, Context<Note> context) {
      if (++count < 3) {
        context.setTimer(note);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"exhaustive, 2 states", "stateless, 1 execution", "pct, 5 executions"})
  void coverageNamesWhatWasNeverUsed(String strategy, String count) {
    Model model =
        setup -> {
          setup.network(Network.unordered().lossy(1));
          var reader = setup.node(Address.<Note>of("reader"), Reader::new);
          setup.diskFaults(1, 0, List.of(reader));
          setup.sometimes("counts", reader, node -> node.count >= 2);
        };
    assertThat(Testlab.explore(model, Options.defaults().strategy(strategy).maxRuns(5)).toString())
        .contains(
            "coverage: counts in "
                + count
                + " · never delivered: Unused · never taken: drops, torn writes");
  }

  @Test
  void mistakesInTheDeclarationAreRefused() {
    Map<String, BiConsumer<Setup, List<NodeRef<Script>>>> mistakes =
        Map.of(
            "listed twice",
                (setup, nodes) -> {
                  setup.restarts(1, nodes);
                  setup.crashes(1, nodes);
                },
            "need 2 to 10 nodes", (setup, nodes) -> setup.partitions(1, nodes.subList(0, 1)),
            "remove the partitions",
                (setup, nodes) -> {
                  setup.partitions(1, nodes);
                  setup.network(Network.unordered().duplicating());
                },
            "cannot be negative", (setup, nodes) -> setup.diskFaults(-1, 0, nodes),
            "less than 1", (setup, nodes) -> setup.time().drift(1),
            "at least once", (setup, nodes) -> setup.limitTimers(0),
            "uses the address (time) itself",
                (setup, nodes) ->
                    Script.node(setup, Address.of("(time)"), Script.QUIET, Script.IGNORE));
    mistakes.forEach(
        (message, mistake) ->
            assertRefused(
                setup -> {
                  var nodes =
                      Stream.of(A, B)
                          .map(address -> Script.node(setup, address, Script.QUIET, Script.IGNORE))
                          .toList();
                  setup.always("fine", nodes.get(0), node -> true);
                  mistake.accept(setup, nodes);
                },
                message));
  }

  @Test
  void effectsOfAPrimitiveTypeAreRefused() {
    assertRefused(
        setup ->
            setup.always(
                "none",
                Script.node(setup, A, Script.QUIET, Script.IGNORE).effects(int.class),
                List::isEmpty),
        "wrapper class");
  }
}
