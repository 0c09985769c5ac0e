package dev.testlab.checks;

import static dev.testlab.checks.Checks.on;
import static dev.testlab.checks.Checks.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.View;
import dev.testlab.services.App;
import dev.testlab.services.Database;
import dev.testlab.services.Services;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The anomalies of Martin Kleppmann's Hermitage (CC BY 4.0), at each of PostgreSQL's levels. */
@Tag("ci")
class IsolationTest {
  private static final String READ_1 = "select v from t where k = 1";
  private static final String READ_2 = "select v from t where k = 2";
  private static final String COUNT = "select count(*) from t where v > 0";

  private static String set(int key, int value) {
    return "update t set v = " + value + " where k = " + key;
  }

  /** {@code shows} matches the calls' results and then the rows, if the anomaly has occurred. */
  private record Anomaly(
      String name, int weakestLevelWithout, String shows, List<List<String>> calls) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<org.junit.jupiter.params.provider.Arguments> cells() {
    int committed = Connection.TRANSACTION_READ_COMMITTED;
    int repeatable = Connection.TRANSACTION_REPEATABLE_READ;
    int serializable = Connection.TRANSACTION_SERIALIZABLE;
    return Stream.of(
            new Anomaly(
                "G0",
                committed,
                ".* (1 2|2 1)",
                List.of(List.of(set(1, 1), set(2, 1)), List.of(set(1, 2), set(2, 2)))),
            new Anomaly(
                "G1a",
                committed,
                "1 \\| 1 \\| .*",
                List.of(List.of(set(1, 1), "rollback"), List.of(READ_1))),
            new Anomaly(
                "G1b",
                committed,
                "1 1 \\| 1 \\| .*",
                List.of(List.of(set(1, 1), set(1, 2)), List.of(READ_1))),
            new Anomaly(
                "G1c",
                committed,
                "1 1 \\| 1 1 \\| .*",
                List.of(List.of(set(1, 1), READ_2), List.of(set(2, 1), READ_1))),
            new Anomaly(
                "OTV",
                committed,
                "1 1 \\| 1 1 \\| (. 0 \\| (?<!0 0 \\| ).*|2 1 \\| 2 2|1 2 \\| 1 1)",
                List.of(
                    List.of(set(1, 1), set(2, 1)),
                    List.of(set(1, 2), set(2, 2)),
                    List.of(READ_1, READ_2))),
            new Anomaly(
                "PMP",
                repeatable,
                "0 1 \\| .*",
                List.of(List.of(COUNT, COUNT), List.of("insert into t values (3, 1)"))),
            new Anomaly(
                "P4",
                repeatable,
                "0 1 \\| 0 1 \\| .*",
                List.of(List.of(READ_1, set(1, 1)), List.of(READ_1, set(1, 1)))),
            new Anomaly(
                "G-single",
                repeatable,
                "0 1 \\| .*",
                List.of(List.of(READ_1, READ_2), List.of(set(1, 1), set(2, 1)))),
            new Anomaly(
                "G2-item",
                serializable,
                "0 1 \\| 0 1 \\| .*",
                List.of(List.of(READ_2, set(1, 1)), List.of(READ_1, set(2, 1)))),
            new Anomaly(
                "G2",
                serializable,
                "0 1 \\| 0 1 \\| .*",
                List.of(
                    List.of(COUNT, "insert into t values (3, 1)"),
                    List.of(COUNT, "insert into t values (4, 1)"))))
        .flatMap(
            anomaly ->
                Stream.of(committed, repeatable, serializable)
                    .map(level -> org.junit.jupiter.params.provider.Arguments.of(anomaly, level)));
  }

  @ParameterizedTest
  @MethodSource("cells")
  void anAnomalyOccursJustBelowTheLevelThatPreventsIt(Anomaly anomaly, int level) {
    List<List<String>> calls = anomaly.calls();
    Set<String> endings =
        Checks.endings(
            setup -> {
              Services services = Services.of(setup);
              Database db =
                  services.database(
                      "db",
                      "create table t (k int primary key, v int)",
                      "insert into t values (1, 0), (2, 0)");
              App<DataSource> app = services.app("app", r -> r.dataSource(db));
              List<View<?>> parts = new ArrayList<>();
              for (List<String> statements : calls) {
                parts.add(
                    Checks.outcomeOf(
                        app.call(
                            "t" + parts.size(),
                            source -> String.join(" ", transaction(source, level, statements)))));
              }
              parts.add(
                  db.rows("select string_agg(v::text, ' ' order by k) from t")
                      .map(rows -> rows.get(0).get(0)));
              Checks.collect(setup, parts);
            },
            on("postgresql"));
    assertThat(endings).isNotEmpty();
    assertThat(
            endings.stream()
                .map(ending -> ending.replaceAll("[\\[\\]]", "").replace(", ", " | "))
                .anyMatch(ending -> ending.matches(anomaly.shows())))
        .as("%s", endings)
        .isEqualTo(level < anomaly.weakestLevelWithout());
  }
}
