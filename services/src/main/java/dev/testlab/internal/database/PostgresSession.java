package dev.testlab.internal.database;

import dev.testlab.internal.heap.JdkAccess;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A session of PostgreSQL. On a private server, its process is stopped while it waits for a lock.
 */
final class PostgresSession extends Session {
  private static final long FIRST_LOOK_MICROS = 1_000;
  private static final long LAST_LOOK_MICROS = 20_000;

  private final Postgres engine;
  private final int process;
  private boolean isStopped;

  PostgresSession(Postgres engine) throws SQLException {
    super(engine.connect());
    this.engine = engine;
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
      row.next();
      process = row.getInt(1);
    }
  }

  @Override
  int id() {
    return process;
  }

  /** SET takes no snapshot, so the transaction sees what it would have seen without it. */
  @Override
  protected void setMoment(@Nullable Moment moment) throws SQLException {
    if (moment != null) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(
            "set testlab.began = '%d'; set testlab.clock = '%d'; set testlab.seed = '%d'"
                .formatted(moment.transactionMillis(), moment.statementMillis(), moment.seed()));
      } catch (SQLException e) {
        // In a failed transaction, the statement itself decides what happens.
        if (!"25P02".equals(e.getSQLState())) {
          throw e;
        }
      }
    }
  }

  @Override
  protected Statement scrollable(Statement statement) {
    Class<?> type = statement.getClass().getSuperclass();
    JdkAccess.force(
        JdkAccess.field(type, "resultsettype"), statement, ResultSet.TYPE_SCROLL_INSENSITIVE);
    return statement;
  }

  @Override
  boolean settle(boolean isAlone, Runnable requireTime) throws SQLException {
    for (long micros = isAlone ? LAST_LOOK_MICROS : FIRST_LOOK_MICROS;
        !endsWithin(micros);
        micros = Math.min(2 * micros, LAST_LOOK_MICROS)) {
      if (!isAlone && !blockers().isEmpty()) {
        isStopped = engine.signal("STOP", process);
        return false;
      }
      requireTime.run();
    }
    return true;
  }

  private boolean endsWithin(long micros) {
    try {
      running.get(micros, TimeUnit.MICROSECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException | InterruptedException e) {
      var unused = reply();
    }
    return true;
  }

  @Override
  Set<Integer> blockers() throws SQLException {
    return engine
        .texts(
            "select unnest(pg_blocking_pids(%d) || pg_safe_snapshot_blocking_pids(%1$d))"
                .formatted(process))
        .stream()
        .map(Integer::valueOf)
        .filter(engine.processes::contains)
        .collect(Collectors.toSet());
  }

  @Override
  void letGo() {
    if (isStopped) {
      isStopped = false;
      engine.signal("CONT", process);
    }
  }

  @Override
  void interrupt() throws SQLException {
    try {
      engine.execute("select pg_cancel_backend(" + process + ")");
    } finally {
      letGo();
    }
    var unused = reply();
  }

  @Override
  boolean holdsAdvisoryLocks() throws SQLException {
    return !engine
        .texts("select 1 from pg_locks where locktype = 'advisory' and pid = " + process)
        .isEmpty();
  }

  @Override
  protected void forget() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("rollback");
      statement.execute("discard all");
    }
  }
}
