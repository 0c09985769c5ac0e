package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.jvm.Threads;
import dev.testlab.internal.table.Cancelled;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One real connection, with a thread that runs its statements. A statement that waits for a lock is
 * held where it is, and goes on only when it is told to.
 */
abstract class Session implements AutoCloseable {
  /** What the functions for the time and for random ids answer to one statement. */
  record Moment(long transactionMillis, long statementMillis, long seed) {
    static final Moment START = new Moment(0, 0, 0);
  }

  protected Connection connection;
  protected Future<SqlReply> running = CompletableFuture.completedFuture(SqlReply.DONE);
  private final ExecutorService worker = Executors.newSingleThreadExecutor(Threads::create);
  private SqlRequest.Mode mode = SqlRequest.Mode.DEFAULT;

  Session(Connection connection) {
    this.connection = connection;
  }

  /** The engine's number for it. */
  abstract int id();

  /** Runs on the session's thread, before a statement. */
  protected abstract void setMoment(@Nullable Moment moment) throws SQLException;

  /** Returns true once the statement has ended, or false once it waits for another session. */
  abstract boolean settle(boolean isAlone, Runnable requireTime) throws SQLException;

  /** For a statement that waits: the ids of the sessions in its way, as far as the engine tells. */
  abstract Set<Integer> blockers() throws SQLException;

  /** Lets a statement that waits go on if it can, and then it must be settled again. */
  abstract void letGo();

  /** Makes a statement that waits fail, and returns once it has. */
  abstract void interrupt() throws SQLException;

  abstract boolean holdsAdvisoryLocks() throws SQLException;

  /** Drops its locks, settings and temporary tables. */
  protected abstract void forget() throws SQLException;

  final void start(SqlRequest request, @Nullable Moment moment) {
    running = worker.submit(() -> run(request, moment));
  }

  private SqlReply run(SqlRequest request, @Nullable Moment moment) {
    try {
      if (request.kind == SqlRequest.Kind.STATEMENT) {
        adopt(request.mode);
        setMoment(moment);
        return execute(request);
      } else if (!connection.getAutoCommit() && request.kind == SqlRequest.Kind.COMMIT) {
        connection.commit();
      } else if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      return SqlReply.DONE;
    } catch (SQLException e) {
      return SqlReply.failed(e);
    }
  }

  private void adopt(SqlRequest.Mode wanted) throws SQLException {
    if (wanted.isolation() != mode.isolation()) {
      connection.setTransactionIsolation(wanted.isolation());
    }
    if (wanted.readOnly() != mode.readOnly()) {
      connection.setReadOnly(wanted.readOnly());
    }
    connection.setAutoCommit(wanted.autoCommit());
    mode = wanted;
  }

  private SqlReply execute(SqlRequest request) throws SQLException {
    if (request.texts.size() == 1 && request.texts.get(0).onlyLimitsWaits()) {
      return new SqlReply(null, null, List.of(0L), null, null, "", 0, false);
    }
    Invocation creation = request.calls.get(0).controlled();
    Invocation last = request.calls.get(request.calls.size() - 1);
    boolean wantsKeys = wantsKeys(creation) || wantsKeys(last);
    Statement statement = create(creation, wantsKeys);
    Object returned = null;
    try {
      for (Invocation call : request.calls.subList(1, request.calls.size())) {
        returned = call.controlled().on(statement, connection);
      }
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
    return SqlReply.of(statement, returned, wantsKeys);
  }

  private static boolean wantsKeys(Invocation call) {
    return call.takesSql()
        && call.arguments().size() == 2
        && !Integer.valueOf(Statement.NO_GENERATED_KEYS).equals(call.arguments().get(1));
  }

  /** Its rows are read again for each run of the caller, so they must be scrollable. */
  private Statement create(Invocation creation, boolean wantsKeys) throws SQLException {
    int type = ResultSet.TYPE_SCROLL_INSENSITIVE;
    if (!creation.takesSql()) {
      return connection.createStatement(type, ResultSet.CONCUR_READ_ONLY);
    }
    String sql = (String) requireNonNull(creation.arguments().get(0));
    if (creation.method().getName().equals("prepareCall")) {
      return connection.prepareCall(sql, type, ResultSet.CONCUR_READ_ONLY);
    }
    return wantsKeys
        ? scrollable((Statement) requireNonNull(creation.on(connection, connection)))
        : connection.prepareStatement(sql, type, ResultSet.CONCUR_READ_ONLY);
  }

  /** JDBC has no way to ask for generated keys and for scrolling at once. */
  protected Statement scrollable(Statement statement) {
    return statement;
  }

  /** Waits for the statement to end. */
  final SqlReply reply() {
    try {
      return running.get();
    } catch (ExecutionException e) {
      throw Threads.rethrow(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Cancelled();
    }
  }

  /** Ends whatever it is doing, as if its connection had been closed. */
  final void clear(boolean hasState) throws SQLException {
    if (!running.isDone()) {
      interrupt();
    }
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
    if (hasState) {
      adopt(SqlRequest.Mode.DEFAULT);
      forget();
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      if (!running.isDone()) {
        interrupt();
      }
    } finally {
      worker.shutdownNow();
      connection.close();
    }
  }
}
