package dev.testlab.checks;

import dev.testlab.internal.database.Servers;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;

/** The oracle's databases. */
final class Backends {
  private Backends() {}

  static final class H2 implements Oracle.Backend {
    private static final AtomicLong COUNT = new AtomicLong();

    private final String url =
        "jdbc:h2:mem:oracle"
            + COUNT.incrementAndGet()
            + ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;LOCK_TIMEOUT=600000;DB_CLOSE_ON_EXIT=FALSE";
    private final Connection first = connect();

    H2(List<String> schema) throws SQLException {
      for (String statement : schema) {
        Checks.sql(first, statement);
      }
    }

    @Override
    public Connection connect() throws SQLException {
      return DriverManager.getConnection(url);
    }

    @Override
    public void release(Connection connection) throws SQLException {
      connection.close();
    }

    @Override
    public boolean isWaiting(Connection connection, Thread thread) {
      if (ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId())
              > TimeUnit.MILLISECONDS.toNanos(150)
          && Stream.of(thread.getStackTrace())
              .anyMatch(frame -> frame.getClassName().endsWith(".TransactionMap"))) {
        throw new Oracle.BusyWait();
      }
      return thread.getState() == Thread.State.TIMED_WAITING;
    }

    @Override
    public List<Connection> deadlocked(List<Connection> waiting) {
      return List.of();
    }

    @Override
    public void cancel(Connection connection, Thread thread) throws InterruptedException {
      // An insert that is interrupted in its wait for a key tries again, until the lock timeout.
      ((SessionLocal) ((JdbcConnection) connection).getSession()).setLockTimeout(1);
      while (thread.isAlive()) {
        thread.interrupt();
        thread.join(1);
      }
    }

    @Override
    public void close() throws SQLException {
      try (Statement statement = first.createStatement()) {
        statement.execute("shutdown immediately");
      }
    }
  }

  /** Each schedule gets its tables anew. Connections are kept, since each new one is a process. */
  static final class Postgres implements Oracle.Backend {
    private static final Deque<Connection> IDLE = new ConcurrentLinkedDeque<>();
    private static final Map<Connection, String> PROCESSES = new ConcurrentHashMap<>();

    private final Connection own = connect();

    Postgres(List<String> schema) throws SQLException {
      Checks.sql(
          own,
          "drop schema if exists oracle cascade; create schema oracle; "
              + String.join("; ", schema));
    }

    @Override
    public Connection connect() throws SQLException {
      Connection connection = IDLE.poll();
      if (connection == null) {
        connection = DriverManager.getConnection(Servers.url("postgres") + "&prepareThreshold=0");
        Checks.sql(connection, "set search_path = oracle; set deadlock_timeout = '1h'");
        PROCESSES.put(connection, Checks.sql(connection, "select pg_backend_pid()"));
      }
      return connection;
    }

    @Override
    public void release(Connection connection) throws SQLException {
      if (!connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      }
      IDLE.push(connection);
    }

    private List<String> blockers(String process) throws SQLException {
      return Stream.of(
              Checks.sql(own, "select unnest(pg_blocking_pids(" + process + "))").split(" ", -1))
          .filter(id -> !id.isEmpty())
          .toList();
    }

    @Override
    public boolean isWaiting(Connection connection, Thread thread) throws SQLException {
      return !blockers(PROCESSES.get(connection)).isEmpty();
    }

    @Override
    public List<Connection> deadlocked(List<Connection> waiting) throws SQLException {
      List<Connection> inCycle = new ArrayList<>();
      for (Connection connection : waiting.size() < 2 ? List.<Connection>of() : waiting) {
        List<String> reached = new ArrayList<>(blockers(PROCESSES.get(connection)));
        for (int i = 0; i < reached.size(); i++) {
          blockers(reached.get(i)).stream()
              .filter(id -> !reached.contains(id))
              .forEach(reached::add);
        }
        inCycle.addAll(
            reached.contains(PROCESSES.get(connection)) ? List.of(connection) : List.of());
      }
      return inCycle;
    }

    @Override
    public void cancel(Connection connection, Thread thread) throws SQLException {
      Checks.sql(own, "select pg_cancel_backend(" + PROCESSES.get(connection) + ")");
    }

    @Override
    public void close() throws SQLException {
      release(own);
    }
  }
}
