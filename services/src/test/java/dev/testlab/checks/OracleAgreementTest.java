package dev.testlab.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.runner.Options;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On seeded random services, Testlab reaches just the endings that the oracle does. */
class OracleAgreementTest {
  @ParameterizedTest
  @ValueSource(strings = {"h2", "postgresql"})
  void theEndingsAreTheOracles(String engine) throws Exception {
    Options options = Checks.on(engine);
    boolean isPostgres = engine.equals("postgresql");
    int first = Integer.getInteger("oracle.first", 0);
    int count =
        Integer.getInteger(
            "oracle.count",
            Boolean.getBoolean("tests.long")
                ? (isPostgres ? 1_000 : 5_000)
                : Boolean.getBoolean("tests.ci") ? (isPostgres ? 25 : 60) : (isPostgres ? 1 : 4));
    List<Integer> schedules = new ArrayList<>();
    List<String> disagreements = new ArrayList<>();
    int[] counts = new int[3];
    for (int seed = first; seed < first + count; seed++) {
      Generated program = Generated.of(seed, isPostgres);
      Oracle oracle =
          new Oracle(
              program,
              () ->
                  isPostgres
                      ? new Backends.Postgres(Generated.SCHEMA)
                      : new Backends.H2(Generated.SCHEMA),
              Integer.MAX_VALUE);
      Set<String> endings = new TreeSet<>();
      try {
        endings.addAll(Checks.endings(Generated.model(seed, isPostgres), options));
        assertThat(endings).containsAll(oracle.endings);
        assertThat(oracle.hasRace ? endings : oracle.endings).containsAll(endings);
      } catch (AssertionError e) {
        // A long run goes on, to show every seed that disagrees.
        disagreements.add("seed " + seed + ": " + program + ": " + e.getMessage());
        System.out.println(disagreements.get(disagreements.size() - 1));
      }
      schedules.add(oracle.schedules);
      counts[0] += oracle.hasWait ? 1 : 0;
      counts[1] += program.faults().isEmpty() ? 0 : 1;
      counts[2] += endings.equals(oracle.endings) ? 0 : 1;
      if (schedules.size() % 500 == 0 || schedules.size() == count) {
        Collections.sort(schedules);
        System.out.printf(
            "%s: %d services, median %d schedules, %d with a wait, %d with a fault, %d with endings"
                + " that only Testlab could force%n",
            engine,
            schedules.size(),
            schedules.get(schedules.size() / 2),
            counts[0],
            counts[1],
            counts[2]);
      }
    }
    assertThat(disagreements).isEmpty();
  }
}
