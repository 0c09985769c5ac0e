package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.COUNT;
import static dev.testlab.runner.Script.IGNORE;
import static dev.testlab.runner.Script.LOG;
import static dev.testlab.runner.Script.QUIET;
import static dev.testlab.runner.Script.R;
import static dev.testlab.runner.Script.alone;
import static dev.testlab.runner.Script.arms;
import static dev.testlab.runner.Script.node;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.NodeRef;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.learned.Audit;
import dev.testlab.internal.learned.Condition;
import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Watch;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user sees of the reductions. */
class ReductionTest extends ExplorerTestBase {
  private static final List<Address<Object>> TRIO = List.of(A, B, Address.of("c"));

  @Override
  Options options() {
    return super.options().reduction("auto");
  }

  /** Three symmetric nodes each greet r, and count its answers. */
  private static Model trio(Script.Handler atR, BiConsumer<Setup, List<NodeRef<Script>>> rest) {
    return setup -> {
      List<NodeRef<Script>> nodes =
          new ArrayList<>(
              TRIO.stream()
                  .map(address -> node(setup, address, sends(R, "hello"), COUNT))
                  .toList());
      setup.symmetric(nodes);
      nodes.add(node(setup, R, QUIET, atR));
      rest.accept(setup, nodes);
    };
  }

  private static void anything(Setup setup, List<NodeRef<Script>> nodes) {
    setup.always("fine", nodes.get(3), node -> true);
  }

  private static final Script.Handler ANSWER =
      (self, message, context) -> {
        self.seen.add(context.sender());
        context.send(context.sender(), "welcome");
      };

  @Test
  void aViolationAmongSymmetricNodesReplaysUnpermuted() {
    Model model =
        trio(
            ANSWER,
            (setup, nodes) ->
                setup.always(
                    "at_most_one",
                    View.all(nodes.stream().map(node -> node.map(script -> script.count)).toList()),
                    counts -> Collections.frequency(counts, 1) < 2));
    Failure failure = Testlab.explore(model, options().reduction("symmetry")).failures().get(0);
    assertThat(failure.steps()).isEqualTo(4);
    assertThat(Testlab.replay(failure.trace().orElseThrow(), model, options()).message())
        .isEqualTo("at_most_one does not hold");
  }

  @Test
  void aFalseDeclarationIsAnErrorThatShowsTheStep() {
    for (Address<Object> favourite : TRIO) {
      assertError(
          trio(
              (self, message, context) -> self.count += context.sender().equals(favourite) ? 2 : 1,
              ReductionTest::anything),
          "declared symmetric are not",
          "node r, on hello from",
          "count was");
      assertError(
          trio(
              ANSWER,
              (setup, nodes) ->
                  setup.sometimes(
                      "picky", nodes.get(TRIO.indexOf(favourite)), node -> node.count == 1)),
          "property picky tells the nodes declared symmetric apart");
    }
  }

  @Test
  void anAsymmetryInOneCornerOfAnOrbitIsFound() {
    for (Address<Object> absent : TRIO) {
      assertError(
          trio(
              (self, message, context) ->
                  self.held =
                      self.seen.add(context.sender())
                          && self.seen.size() == 2
                          && !self.seen.contains(absent),
              ReductionTest::anything),
          "declared symmetric are not");
      Result result =
          Testlab.explore(
              trio(
                  ANSWER,
                  (setup, nodes) ->
                      setup.always(
                          "corner",
                          nodes.get(3),
                          r -> r.seen.size() != 2 || r.seen.contains(absent))),
              options().reduction("symmetry"));
      assertThat(result.verdict()).isIn(Verdict.ERROR, Verdict.VIOLATED);
    }
  }

  /** Only one of the six ways to deal out the counts 0, 1 and 2 makes the property false. */
  @ParameterizedTest
  @ValueSource(
      strings = {"[0, 1, 2]", "[0, 2, 1]", "[1, 0, 2]", "[1, 2, 0]", "[2, 0, 1]", "[2, 1, 0]"})
  void aPropertyThatDislikesOneArrangementIsFound(String disliked) {
    Model model =
        setup -> {
          List<NodeRef<Script>> nodes =
              TRIO.stream()
                  .map(
                      address ->
                          Script.node(
                              setup,
                              address,
                              Script.arms("tick"),
                              (self, timer, context) -> {
                                if (++self.count < 2) {
                                  context.setTimer(timer);
                                }
                              }))
                  .toList();
          setup.symmetric(nodes);
          setup.always(
              "liked",
              View.all(nodes.stream().map(node -> node.map(self -> self.count)).toList()),
              counts -> !counts.toString().equals(disliked));
        };
    assertThat(Testlab.explore(model, options().reduction("symmetry")).verdict())
        .isIn(Verdict.ERROR, Verdict.VIOLATED);
  }

  @Test
  void symmetryStepsBackWhereARestartCanInterruptABroadcast() {
    Model model =
        trio(
            (self, message, context) -> {
              if (self.disk++ == 0) {
                TRIO.forEach(address -> context.send(address, "news"));
              }
            },
            (setup, nodes) -> {
              setup.restarts(1, nodes.subList(3, 4));
              anything(setup, nodes);
            });
    assertThat(assertVerified(model).toString())
        .contains("symmetry left out", "betweenHandlersOnly()", "reduced by idle, stale, dpor,");
  }

  @Test
  void representativesAreUniqueEvenWhereColoursCannotTellNodesApart() {
    // Each of 5 nodes points at any of them: there are 47 such graphs up to renaming.
    List<Address<Object>> five =
        IntStream.range(0, 5).mapToObj(number -> Address.of("n" + number)).toList();
    Model graphs =
        setup -> {
          setup.symmetric(
              five.stream()
                  .map(
                      address ->
                          node(
                              setup,
                              address,
                              (self, context) -> self.held = context.choose(five),
                              IGNORE))
                  .toList());
          setup.always("fine", node(setup, R, QUIET, IGNORE), node -> true);
        };
    assertThat(Testlab.explore(graphs, options().reduction("symmetry")).states()).isEqualTo(47);
  }

  @Test
  void theResultSaysWhatWasLeftOutAndWhy() {
    Model model =
        setup -> {
          setup.network(Network.fifo());
          alone(sends(A, "x"), COUNT, node -> true).define(setup);
        };
    assertThat(assertVerified(model).toString())
        .contains("reduced by stale, dpor", "idle left out: on a FIFO network");
    assertThat(Testlab.explore(model, options().maxDepth(5)).toString()).contains("dpor left out");
  }

  /** B would take "late" first only in the analysis: really it is sent in answer to "early". */
  private static Model neverLateFirst(Runnable onLateFirst) {
    return setup -> {
      node(
          setup,
          A,
          sends(B, "early", "other"),
          (self, message, context) -> context.send(B, "late"));
      setup.always(
          "fine",
          node(
              setup,
              B,
              QUIET,
              (self, message, context) -> {
                if (message.equals("late") && !self.seen.contains("early")) {
                  onLateFirst.run();
                }
                if (self.seen.add(message) && message.equals("early")) {
                  context.send(A, "ready");
                }
              }),
          node -> true);
    };
  }

  @Test
  void whatGoesWrongOnAStepThatNeverOccursIsNoFinding() {
    Probe probe = new Probe();
    assertVerified(neverLateFirst(() -> Integer.parseInt("x" + probe.note("asked"))));
    assertThat(probe.all()).isNotEmpty();
    // Testlab does not look inside a scanner, so each run of the step gets another word.

    Scanner scanner = new Scanner("1 x ".repeat(1_000));
    assertVerified(neverLateFirst(() -> Integer.parseInt(scanner.next())));
    Semaphore never = new Semaphore(0);
    assertThat(assertVerified(neverLateFirst(never::acquireUninterruptibly)).toString())
        .contains("assume nothing of node b");
    never.release(100);
  }

  private static final Script.Handler COUNT_FOR_EVER =
      (self, message, context) -> {
        self.count++;
        context.setTimer(message);
      };

  @Test
  void aBugInAnEndlessModelIsFoundWithNoStepToSpare() {
    Model model =
        setup -> {
          node(setup, A, arms("tick"), COUNT_FOR_EVER);
          setup.always(
              "fine",
              node(setup, B, sends(B, "x", "y", "noise"), LOG),
              node -> !node.log.containsAll(List.of("x", "y")));
        };
    for (Options options :
        List.of(options(), options().reduction("dpor"), options().strategy("stateless"))) {
      assertThat(Testlab.explore(model, options).failures())
          .singleElement()
          .extracting(Failure::steps)
          .isEqualTo(2);
    }
  }

  @Test
  void aSearchThatIsTooLargeNamesTheUnboundedCounter() {
    Result result =
        Testlab.explore(
            alone(
                arms("tick"),
                (self, message, context) -> {
                  if (message.equals("tick")) {
                    COUNT_FOR_EVER.run(self, message, context);
                    context.send(A, self.count);
                  }
                },
                node -> true),
            options().maxStates(300));
    assertThat(result.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(result.toString())
        .containsPattern("Nodes: a \\d+\\. Fields: a.count \\d+.* Messages: Integer \\d+")
        .doesNotContain("no violation within");
  }

  @Test
  void aStopJustAsARoundEndsDoesNotMakeThatRoundAProof() {
    Model late =
        alone(
            (self, context) -> {
              context.setTimer("tick");
              context.send(A, "poke");
            },
            (self, message, context) -> {
              if (message.equals("poke")) {
                self.held = self.count == 4 ? message : null;
              } else if (++self.count < 4) {
                context.setTimer(message);
              }
            },
            node -> node.held == null);
    Set<Stop> stops = new HashSet<>();
    for (int growth = 0; growth < 20; growth++) {
      Control control = new Control(Long.MAX_VALUE);
      // This condition is looked up just after each round but the first.
      Set<Condition> stopsWhenAsked =
          new AbstractSet<>() {
            @Override
            public boolean contains(Object condition) {
              if (condition == Condition.ONLY_A_QUIET_ROUND_VERIFIES) {
                control.stop(Stop.TIME);
              }
              return false;
            }

            @Override
            public Iterator<Condition> iterator() {
              return List.of(Condition.ONLY_A_QUIET_ROUND_VERIFIES).iterator();
            }

            @Override
            public int size() {
              return 1;
            }
          };
      Strategy strategy =
          ReducedSearch.of(
              Set.of(Reduction.IDLE, Reduction.STALE),
              new Tuning(0, growth, 0, 0, 0, stopsWhenAsked));
      stops.add(
          strategy
              .search(
                  Semantics.of(() -> Definition.of(late, Map.of()), new Watch()),
                  new Settings(
                      1, false, false, false, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE),
                  control)
              .stop());
    }
    assertThat(stops).contains(Stop.TIME).doesNotContain(Stop.COMPLETE);
  }

  @Test
  void theAuditPassesASoundSearchAndFailsAnUnsoundOne() {
    Model model =
        trio(
            ANSWER,
            (setup, nodes) ->
                setup.always(
                    "fine",
                    View.all(nodes.stream().map(node -> node.map(script -> script.count)).toList()),
                    counts -> true));
    assertThat(Testlab.explore(model, options().audit(true)).toString())
        .contains("verified", "the audit passed", "of 27 states", "the same 8 views");
    Strategy unsound =
        ReducedSearch.of(
            Set.of(Reduction.DPOR),
            new Tuning(1_000, 4, 0, 100, 1, Set.of(Condition.KEY_IS_INVISIBLE)));
    Semantics semantics = Semantics.of(() -> Definition.of(model, Map.of()), new Watch());
    assertThatThrownBy(
            () ->
                Audit.of(unsound)
                    .search(
                        semantics,
                        new Settings(
                            1,
                            false,
                            false,
                            true,
                            Long.MAX_VALUE,
                            Integer.MAX_VALUE,
                            Long.MAX_VALUE),
                        new Control(Long.MAX_VALUE)))
        .hasMessageContaining("only the unreduced search reached some view of fine");
  }
}
