package dev.testlab.internal.jdbc;

import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.database.SqlRequest;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An app's connection. It has a session in the database only while it has a transaction or other
 * state there, so it does not matter which connection a pool hands to which call.
 */
public final class AppConnection extends Facade {
  /**
   * HikariCP clears the warnings of each connection that it takes back. The session is then given
   * to Testlab's own pool, so that the search chooses who gets it next.
   */
  private static final String POOL_TAKES_BACK = "com.zaxxer.hikari.pool.ProxyConnection.close";

  private static final int POOL_FRAMES = 8;

  /** The name of its session, while it has one. */
  public @Nullable String session;

  /** Whether closing it leaves its session in a pool, with its settings and locks. */
  public final boolean isPooled;

  final Connection proxy;
  SqlRequest.Mode mode = SqlRequest.Mode.DEFAULT;

  private volatile boolean isClosed;
  private boolean isBroken;
  private boolean inTransaction;
  private int savepoints;
  private String schema = "public";

  private record Mark(String name, int id) implements Savepoint {
    @Override
    public int getSavepointId() {
      return id;
    }

    @Override
    public String getSavepointName() {
      return name;
    }
  }

  AppConnection(Channel channel, boolean isPooled) {
    super(channel, Connection.class);
    this.isPooled = isPooled;
    this.proxy = (Connection) newProxy();
  }

  /** Its session has gone, because its app begins a run anew. */
  public void forgetSession() {
    session = null;
    inTransaction = false;
    isBroken = false;
    savepoints = 0;
  }

  @Override
  @Nullable Object answer(Object self, Method method, @Nullable Object[] arguments)
      throws SQLException {
    switch (method.getName()) {
      case "close", "abort" -> close();
      case "clearWarnings" -> {
        if (isPooled && !isBroken && session != null && isCalledBy(POOL_TAKES_BACK)) {
          endSession();
        }
      }
      case "isClosed" -> {
        return isClosed || isBroken;
      }
      case "isValid" -> {
        return !isClosed && !isBroken;
      }
      default -> {
        requireOpen();
        return method.getReturnType() == void.class
            ? act(method, arguments)
            : ask(method, arguments);
      }
    }
    return null;
  }

  private @Nullable Object act(Method method, @Nullable Object[] arguments) throws SQLException {
    switch (method.getName()) {
      case "commit" -> end(SqlRequest.Kind.COMMIT);
      case "rollback" -> {
        if (arguments.length == 0) {
          end(SqlRequest.Kind.ROLLBACK);
        } else {
          run(
              "rollback to savepoint "
                  + quoted(argument(arguments, 0, Savepoint.class).getSavepointName()));
        }
      }
      case "releaseSavepoint" ->
          run(
              "release savepoint "
                  + quoted(argument(arguments, 0, Savepoint.class).getSavepointName()));
      case "setAutoCommit" -> {
        boolean autoCommit = argument(arguments, 0, Boolean.class);
        if (autoCommit && !mode.autoCommit()) {
          end(SqlRequest.Kind.COMMIT);
        }
        mode = new SqlRequest.Mode(autoCommit, mode.isolation(), mode.readOnly());
      }
      case "setTransactionIsolation" ->
          change(
              new SqlRequest.Mode(
                  mode.autoCommit(), argument(arguments, 0, Integer.class), mode.readOnly()));
      case "setReadOnly" ->
          change(
              new SqlRequest.Mode(
                  mode.autoCommit(), mode.isolation(), argument(arguments, 0, Boolean.class)));
      case "setSchema" -> {
        if (arguments[0] instanceof String wanted && !wanted.equals(schema)) {
          run("set schema '" + wanted.replace("'", "''") + "'");
          schema = wanted;
        }
      }
      case "setNetworkTimeout",
          "setClientInfo",
          "setCatalog",
          "setHoldability",
          "beginRequest",
          "endRequest" -> {}
      default -> throw unsupported(method);
    }
    return null;
  }

  private @Nullable Object ask(Method method, @Nullable Object[] arguments) throws SQLException {
    return switch (method.getName()) {
      case "createStatement", "prepareStatement", "prepareCall" ->
          new AppStatement(this, method, arguments).proxy;
      case "getAutoCommit" -> mode.autoCommit();
      case "getTransactionIsolation" -> mode.isolation();
      case "isReadOnly" -> mode.readOnly();
      case "getSchema" -> schema;
      case "getNetworkTimeout" -> 0;
      case "setSavepoint" ->
          savepoint(
              arguments.length == 0
                  ? "savepoint_" + ++savepoints
                  : argument(arguments, 0, String.class));
      case "createArrayOf" ->
          new ArrayValue(
                  argument(arguments, 0, String.class),
                  argument(arguments, 1, Object[].class).clone())
              .proxy();
      case "getMetaData",
          "getCatalog",
          "getHoldability",
          "getTypeMap",
          "getClientInfo",
          "nativeSQL" ->
          CatalogObject.ask(this, List.of(), method, arguments);
      case "createClob", "createBlob", "createNClob" ->
          throw new SQLFeatureNotSupportedException(method.getName(), "0A000");
      default -> throw unsupported(method);
    };
  }

  private void change(SqlRequest.Mode wanted) throws SQLException {
    if (inTransaction && !wanted.equals(mode)) {
      throw new SQLException(
          "Cannot change the isolation level or the read-only property in the middle of a"
              + " transaction.",
          "25001");
    }
    mode = wanted;
  }

  private Savepoint savepoint(String name) throws SQLException {
    if (mode.autoCommit()) {
      throw new SQLException("Cannot establish a savepoint in auto-commit mode.", "25P01");
    }
    run("savepoint " + quoted(name));
    return new Mark(name, savepoints);
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = proxy.createStatement()) {
      statement.execute(sql);
    }
  }

  private void end(SqlRequest.Kind kind) throws SQLException {
    if (mode.autoCommit() && channel.catalog().isPostgres()) {
      throw new SQLException(
          "Cannot " + kind.name().toLowerCase(Locale.ROOT) + " when autoCommit is enabled.",
          "25P01");
    } else if (inTransaction) {
      inTransaction = false;
      savepoints = 0;
      send(new SqlRequest(kind, mode, List.of(), false));
    }
  }

  private void close() throws SQLException {
    boolean wasOpen = !isClosed && !isBroken;
    isClosed = true;
    if (wasOpen) {
      endSession();
    }
  }

  static boolean isCalledBy(String prefix) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(POOL_FRAMES)
                    .anyMatch(
                        frame ->
                            (frame.getClassName() + "." + frame.getMethodName())
                                .startsWith(prefix)));
  }

  private void endSession() throws SQLException {
    if (session != null) {
      send(new SqlRequest(SqlRequest.Kind.CLOSE, SqlRequest.Mode.DEFAULT, List.of(), false));
    }
  }

  void requireOpen() throws SQLException {
    if (isClosed || isBroken) {
      throw new SQLNonTransientConnectionException("This connection has been closed.", "08003");
    }
  }

  /** Throws {@code cause} again if it has broken the connection. */
  void requireOpen(SQLException cause) throws SQLException {
    if (isBroken) {
      throw cause;
    }
  }

  SqlReply send(SqlRequest request) throws SQLException {
    SqlReply reply = channel.send(this, request);
    SQLException error = reply.error();
    isBroken = error != null && "08006".equals(error.getSQLState());
    inTransaction = request.kind == SqlRequest.Kind.STATEMENT && !mode.autoCommit();
    if (error != null) {
      throw Crossing.toApp(error, channel.appLoader());
    }
    return reply;
  }
}
