package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static dev.testlab.runner.Script.B;
import static dev.testlab.runner.Script.COUNT;
import static dev.testlab.runner.Script.IGNORE;
import static dev.testlab.runner.Script.LOG;
import static dev.testlab.runner.Script.QUIET;
import static dev.testlab.runner.Script.R;
import static dev.testlab.runner.Script.node;
import static dev.testlab.runner.Script.sends;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.replay.TraceBuilder;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.stateless.StatelessSearch;
import dev.testlab.internal.table.Watch;
import dev.testlab.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Optimal DPOR makes exactly one execution per class, on the programs that the literature counts.
 */
class StatelessTest extends ExplorerTestBase {
  @Override
  Options options() {
    return super.options().strategy("stateless");
  }

  private static Address<Object> at(int number) {
    return Address.of("n" + number);
  }

  private static Model withInvariant(Consumer<Setup> nodes) {
    return setup -> {
      nodes.accept(setup);
      setup.always("fine", node(setup, Address.of("bystander"), QUIET, IGNORE), node -> true);
    };
  }

  private void assertExecutions(long expected, Consumer<Setup> nodes) {
    Result result = assertVerified(withInvariant(nodes));
    assertThat(result.executions()).isEqualTo(expected);
    assertThat(result.toString()).doesNotContain("more runs were begun");
  }

  private static Consumer<Setup> senders(int count) {
    return setup -> {
      IntStream.range(0, count)
          .forEach(sender -> node(setup, at(sender), sends(R, sender), IGNORE));
      node(setup, R, QUIET, LOG);
    };
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "3, 6", "6, 720"})
  void sendersToOneReceiver(int count, long expected) {
    assertExecutions(expected, senders(count));
  }

  @ParameterizedTest
  @CsvSource({"2, 4", "3, 36", "4, 576"})
  void tokensVisitTwoNodes(int count, long expected) {
    assertExecutions(
        expected,
        setup -> {
          node(
              setup,
              A,
              sends(A, IntStream.range(0, count).boxed().toArray()),
              (self, token, context) -> context.send(B, token));
          node(setup, B, QUIET, LOG);
        });
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "4, 16", "10, 1024"})
  void readersAndOneWriter(int count, long expected) {
    assertExecutions(
        expected,
        setup -> {
          node(
              setup,
              A,
              sends(A, "go"),
              (self, message, context) ->
                  IntStream.range(0, count).forEach(replica -> context.send(at(replica), "write")));
          IntStream.range(0, count)
              .forEach(replica -> node(setup, at(replica), sends(at(replica), "read"), LOG));
        });
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "2, 5", "3, 12", "4, 28", "5, 64", "10, 3328"})
  void lastZero(int last, long expected) {
    assertExecutions(
        expected,
        setup ->
            IntStream.rangeClosed(0, last)
                .forEach(
                    cell ->
                        node(
                            setup,
                            at(cell),
                            sends(at(cell), cell == last ? "scan" : "rd"),
                            (self, message, context) -> {
                              if (message instanceof Integer written) {
                                self.count = written;
                              } else if (message.equals("rd")) {
                                context.send(at(cell + 1), self.count + 1);
                              } else if (self.count != 0) {
                                context.send(at(cell - 1), "scan");
                              }
                            })));
  }

  @ParameterizedTest
  @CsvSource({"13, 1", "14, 2", "16, 8", "19, 64"})
  void fileSystem(int clients, long expected) {
    assertExecutions(
        expected,
        setup -> {
          node(
              setup,
              A,
              (self, context) ->
                  IntStream.range(0, clients)
                      .forEach(client -> context.send(at(2 * client % 26), client)),
              IGNORE);
          IntStream.range(0, 26)
              .forEach(
                  block ->
                      node(
                          setup,
                          at(block),
                          QUIET,
                          (self, client, context) -> {
                            if (self.held == null) {
                              self.held = client;
                            } else {
                              context.send(at((block + 1) % 26), client);
                            }
                          }));
        });
  }

  @ParameterizedTest
  @CsvSource({"2, 8", "5, 3840"})
  void voting(int count, long expected) {
    Script.Start askAll =
        (self, context) ->
            IntStream.range(0, count)
                .forEach(voter -> context.send(at(voter), self.count == 0 ? "ask" : "outcome"));
    assertExecutions(
        expected,
        setup -> {
          node(
              setup,
              A,
              askAll,
              (self, vote, context) -> {
                if (++self.count == count) {
                  askAll.run(self, context);
                }
              });
          IntStream.range(0, count)
              .forEach(
                  voter ->
                      node(
                          setup,
                          at(voter),
                          QUIET,
                          (self, message, context) -> {
                            if (message.equals("ask")) {
                              context.send(A, context.choose(List.of("yes", "no")));
                            }
                          }));
        });
  }

  @Test
  void emptyingTheSemanticsChangesNothing() {
    Model model =
        withInvariant(
            senders(6)
                .andThen(
                    setup ->
                        setup.always(
                            "early",
                            node(setup, A, sends(A, "x"), COUNT),
                            node -> node.count == 0)));
    Semantics semantics = Semantics.of(() -> Definition.of(model, Map.of()), new Watch());
    Coverage coverage =
        StatelessSearch.withTableOf(50)
            .search(
                semantics,
                new Settings(
                    1, false, false, true, Long.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE),
                new Control(Long.MAX_VALUE));
    assertThat(coverage.means().executions()).isEqualTo(720);
    assertThat(semantics.parts.localCount()).isLessThan(80);
    assertThat(
            new TraceBuilder(semantics.fork(() -> false))
                .build(coverage.counterexamples().get(0), new Trace.Origin("", "", null, null))
                .trace()
                .steps())
        .hasSize(1);
  }

  @Test
  void anUnfinishedSearchSaysSo() {
    Result few = Testlab.explore(withInvariant(senders(4)), options().maxRuns(23));
    assertThat(List.of(few.verdict(), few.executions())).containsExactly(Verdict.INCOMPLETE, 23L);
    assertThat(Testlab.explore(withInvariant(senders(4)), options().maxRuns(24)).verdict())
        .isEqualTo(Verdict.VERIFIED);
    for (int modulus : List.of(2, Integer.MAX_VALUE)) {
      Result endless =
          explore(
              Script.alone(
                  Script.arms("tick"),
                  (self, message, context) -> {
                    self.count = (self.count + 1) % modulus;
                    context.setTimer(message);
                  },
                  node -> true));
      assertThat(endless.verdict()).isEqualTo(Verdict.INCOMPLETE);
      assertThat(endless.message()).contains("a run that does not end");
    }
  }
}
