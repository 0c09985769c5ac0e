package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bundled models have exactly the state spaces that independent explorers count. */
class WorkloadsTest {
  static int states(String model, String options) {
    return Run.testlab("explore " + model.replaceAll(" (\\w+=)", " -p $1") + " --json " + options)
        .assertExit(0)
        .json()
        .integer("states");
  }

  @ParameterizedTest
  @CsvSource({
    "checkout, 7732",
    "checkout clients=2 retries=1, 751284",
    "paxos, 100989",
    "raft-election terms=1, 1504",
    "raft-election, 297486",
    "two-phase-commit, 288",
    "two-phase-commit managers=5, 8832",
    "two-phase-commit managers=7, 296448",
    "paxos-register clients=1, 701",
    "paxos-register, 301099",
    "ledger writers=5, 326"
  })
  void unreduced(String model, int expected) {
    assertAtAnyThreadCount(model, expected);
    assertThat(states(model, "--reduction none --exact")).isEqualTo(expected);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "checkout clients=2, 29164019",
    "paxos proposers=3, 50583229",
    "raft-election terms=3, 56576144",
    "two-phase-commit managers=9, 10340352",
    "ledger, 986410"
  })
  void unreducedAndLarge(String model, int expected) {
    assertAtAnyThreadCount(model, expected);
  }

  private static void assertAtAnyThreadCount(String model, int expected) {
    assertThat(
            Stream.of(1, 2, 8)
                .map(threads -> states(model, "--reduction none --threads " + threads)))
        .containsOnly(expected);
  }
}
