package dev.testlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** The figures are a prototype's. They depend on tie-breaks, so a tenth more is as good. */
  @ParameterizedTest
  @CsvSource({
    "checkout clients=2 retries=1, 3216",
    "paxos, 1104",
    "raft-election, 940",
    "raft-election terms=3, 5427",
    "paxos-register, 2997"
  })
  void reduced(String model, int atMost) {
    assertThat(
            Stream.of(1, 2, 8)
                .map(threads -> states(model, "--reduction idle,stale,dpor --threads " + threads))
                .distinct())
        .singleElement()
        .matches(states -> states <= atMost * 1.1);
  }

  @Tag("ci")
  @ParameterizedTest
  @CsvSource({
    "checkout clients=2, 53778",
    "checkout clients=3 retries=1, 114872",
    "paxos proposers=3, 26825",
    "paxos acceptors=5, 69857",
    "paxos-register clients=3, 133003"
  })
  void reducedAndLarger(String model, int atMost) {
    reduced(model, atMost);
  }

  @ParameterizedTest
  @CsvSource({
    "paxos-register clients=1, idle, 265", "paxos-register, idle, 16668",
    "two-phase-commit, symmetry, 80", "two-phase-commit managers=5, symmetry, 314"
  })
  void reducedExactly(String model, String reduction, int expected) {
    assertThat(
            Stream.of(1, 2, 8)
                .map(
                    threads -> states(model, "--reduction " + reduction + " --threads " + threads)))
        .containsOnly(expected);
  }

  @ParameterizedTest
  @Tag("ci")
  @CsvSource({
    "paxos-register clients=3, idle, 1194428",
    "two-phase-commit managers=9, symmetry, 2232"
  })
  void reducedExactlyAndLarger(String model, String reduction, int expected) {
    reducedExactly(model, reduction, expected);
  }

  @Test
  @Tag("long")
  void reducedExactlyAndLarge() {
    reducedExactly("two-phase-commit managers=12", "symmetry", 6_656);
    assertThat(
            Run.testlab("explore ledger --strategy stateless --json")
                .assertExit(0)
                .json()
                .integer("executions"))
        .isEqualTo(362_880);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "checkout",
        "paxos",
        "raft-election",
        "two-phase-commit -p managers=5",
        "paxos-register",
        "ledger -p writers=7"
      })
  void theDefaultSearchPassesItsAudit(String model) {
    assertThat(Run.testlab("explore --audit " + model).assertExit(0).out())
        .contains("the audit passed");
  }

  private static void assertAtAnyThreadCount(String model, int expected) {
    assertThat(
            Stream.of(1, 2, 8)
                .map(threads -> states(model, "--reduction none --threads " + threads)))
        .containsOnly(expected);
  }
}
