package dev.testlab.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.database.Servers;
import dev.testlab.runner.Failure;
import dev.testlab.runner.Options;
import dev.testlab.runner.ReplayResult;
import dev.testlab.runner.Result;
import dev.testlab.runner.Testlab;
import dev.testlab.runner.Verdict;
import dev.testlab.services.Call;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListSet;
import javax.sql.DataSource;

/** What the tests of services share. */
final class Checks {
  private Checks() {}

  /** Skips the test if it needs PostgreSQL and that is not installed. */
  static Options on(String engine) {
    assumeTrue(engine.equals("h2") || Servers.hasPostgres(), "PostgreSQL is not installed");
    return Options.defaults()
        .strategy("exhaustive")
        .database(engine)
        .out(Path.of("target", "testlab-out"));
  }

  static Result verified(Model model, Options options) {
    return expect(Verdict.VERIFIED, model, options);
  }

  /** Also requires that its trace replays. */
  static Result violated(String property, Model model, Options options) {
    Result result = expect(Verdict.VIOLATED, model, options);
    Failure failure = result.failures().get(0);
    assertThat(failure.invariant()).as(result.toString()).isEqualTo(property);
    failure
        .trace()
        .ifPresent(
            trace -> {
              ReplayResult replay = Testlab.replay(trace, model, options);
              assertThat(replay.status())
                  .as(replay.toString())
                  .isEqualTo(ReplayResult.Status.REPRODUCED);
            });
    return result;
  }

  static Result expect(Verdict verdict, Model model, Options options) {
    Result result = Testlab.explore(model, options);
    assertThat(result.verdict()).as(result.toString()).isEqualTo(verdict);
    return result;
  }

  /** Returns each value that the model's {@link #collect} sees once all its calls have ended. */
  static Set<String> endings(Model model, Options options) {
    Set<String> endings = new ConcurrentSkipListSet<>();
    System.getProperties().put(key(), endings);
    try {
      Result result = Testlab.explore(model, options.keepGoing(true));
      assertThat(result.verdict()).as(result.toString()).isIn(Verdict.VERIFIED, Verdict.VIOLATED);
      result.failures().forEach(failure -> endings.add(failure.invariant()));
      endings.removeIf(ending -> ending.contains("PENDING"));
    } finally {
      System.getProperties().remove(key());
    }
    return endings;
  }

  /** A model has its own copy of each static, so what it sees gets out through the JDK's. */
  @SuppressWarnings("unchecked")
  static void collect(Setup setup, List<? extends View<?>> parts) {
    setup.always(
        "endings",
        View.all(parts),
        values -> {
          ((Set<String>) System.getProperties().get(key())).add(values.toString());
          return true;
        });
  }

  private static String key() {
    return "testlab.test.endings";
  }

  static View<String> outcomeOf(Call<?> call) {
    return call.outcome()
        .map(
            outcome ->
                switch (outcome.status()) {
                  case RETURNED -> String.valueOf(outcome.value());
                  case THREW -> nameOf(outcome.thrown());
                  default -> outcome.status().name();
                });
  }

  static String nameOf(Throwable thrown) {
    return thrown instanceof SQLException failure
        ? failure.getSQLState()
        : thrown.getClass().getSimpleName();
  }

  /** Runs one statement, and returns the first column of its rows, or its update count. */
  static String sql(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return String.valueOf(statement.getUpdateCount());
      }
      StringJoiner values = new StringJoiner(" ");
      for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
        values.add(rows.getString(1));
      }
      return values.toString();
    }
  }

  static String sql(DataSource source, String sql) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return sql(connection, sql);
    }
  }

  static String unchecked(DataSource source, String sql) {
    try {
      return sql(source, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs statements in one transaction, and returns what each gave. */
  static List<String> transaction(DataSource source, int isolation, List<String> statements)
      throws SQLException {
    try (Connection connection = source.getConnection()) {
      connection.setTransactionIsolation(isolation);
      connection.setAutoCommit(false);
      List<String> results = new ArrayList<>();
      for (String statement : statements) {
        if (statement.equals("rollback")) {
          connection.rollback();
          return results;
        }
        results.add(sql(connection, statement));
      }
      connection.commit();
      return results;
    }
  }
}
