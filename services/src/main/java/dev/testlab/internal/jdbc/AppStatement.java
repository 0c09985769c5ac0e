package dev.testlab.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.Invocation;
import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.database.SqlRequest;
import java.lang.reflect.Method;
import java.sql.BatchUpdateException;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An app's statement. It collects the calls that set it up, and sends them when it is executed. */
final class AppStatement extends ClosableFacade {
  final Statement proxy;

  private final AppConnection connection;
  private final Invocation creation;

  /** By parameter or setting, the call that last set it. */
  private final Map<Object, Invocation> settings = new LinkedHashMap<>();

  /** For each statement of a batch, the calls that make it. */
  private final List<List<Invocation>> batch = new ArrayList<>();

  private final List<ResultSet> keys = new ArrayList<>();
  private int timeout;
  private int fetchSize;

  private SqlReply reply = SqlReply.DONE;
  private int result;

  AppStatement(AppConnection connection, Method creator, @Nullable Object[] arguments) {
    super(connection.channel, creator.getReturnType(), "This statement has been closed.");
    this.connection = connection;
    this.creation = invocation(creator, arguments);
    this.proxy = (Statement) newProxy();
  }

  private Invocation invocation(Method method, @Nullable Object[] arguments) {
    return new Invocation(
        method,
        Stream.of(arguments)
            .<@Nullable Object>map(value -> Crossing.toDriver(value, channel))
            .toList());
  }

  @Override
  @Nullable Object answerWhileOpen(Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    if (name.startsWith("execute")) {
      return execute(method, arguments);
    } else if (method.getReturnType() == void.class) {
      set(method, arguments);
      return null;
    }
    Object current = result < reply.results().size() ? reply.results().get(result) : -1L;
    return switch (name) {
      case "getConnection" -> connection.proxy;
      case "getResultSet" -> current instanceof ResultSet rows ? rowsOf(rows) : null;
      case "getUpdateCount" -> current instanceof Long count ? count.intValue() : -1;
      case "getLargeUpdateCount" -> current instanceof Long count ? count : -1L;
      case "getMoreResults" ->
          ++result < reply.results().size() && reply.results().get(result) instanceof ResultSet;
      case "getGeneratedKeys" ->
          new AppRows(channel, keys.isEmpty() ? List.of(channel.catalog().noRows()) : keys, proxy)
              .newProxy();
      case "getQueryTimeout" -> timeout;
      case "getFetchSize" -> fetchSize;
      case "getMaxRows" ->
          settings.get("setMaxRows") == null
              ? 0
              : requireNonNull(settings.get("setMaxRows")).arguments().get(0);
      default ->
          method.getDeclaringClass() == CallableStatement.class && reply.statement() != null
              ? Crossing.toApp(Invocation.call(method, reply.statement(), arguments), channel)
              : CatalogObject.ask(connection, List.of(creation), method, arguments);
    };
  }

  private void set(Method method, @Nullable Object[] arguments) {
    switch (method.getName()) {
      case "setQueryTimeout" -> timeout = argument(arguments, 0, Integer.class);
      case "setFetchSize" -> fetchSize = argument(arguments, 0, Integer.class);
      case "setFetchDirection", "setPoolable", "closeOnCompletion" -> {}
      case "clearParameters" -> settings.keySet().removeIf(Integer.class::isInstance);
      case "clearBatch" -> batch.clear();
      case "addBatch" -> {
        batch.add(
            Stream.concat(settings.values().stream(), Stream.of(invocation(method, arguments)))
                .toList());
      }
      case "cancel", "setCursorName" -> throw unsupported(method);
      default ->
          settings.put(
              method.getName().startsWith("register")
                  ? "out " + arguments[0]
                  : arguments.length > 1 ? requireNonNull(arguments[0]) : method.getName(),
              invocation(method, arguments));
    }
  }

  private @Nullable Object execute(Method method, @Nullable Object[] arguments)
      throws SQLException {
    connection.requireOpen();
    keys.clear();
    if (method.getName().endsWith("Batch")) {
      long[] counts = executeBatch(invocation(method, arguments));
      return method.getReturnType() == long[].class
          ? counts
          : LongStream.of(counts).mapToInt(count -> (int) count).toArray();
    }
    send(settings.values(), invocation(method, arguments));
    Object returned = reply.returned();
    if (returned == null) {
      return method.getReturnType() == boolean.class
          ? (Object) false
          : method.getReturnType() == long.class ? (Object) 0L : (Object) 0;
    }
    return returned instanceof ResultSet rows ? rowsOf(rows) : Crossing.toApp(returned, channel);
  }

  private void send(Collection<Invocation> setUp, Invocation execution) throws SQLException {
    List<Invocation> calls = new ArrayList<>(List.of(creation));
    calls.addAll(setUp);
    calls.add(execution);
    reply = SqlReply.DONE;
    result = 0;
    reply =
        connection.send(
            new SqlRequest(SqlRequest.Kind.STATEMENT, connection.mode, calls, timeout > 0));
    if (reply.keys() != null) {
      keys.add(reply.keys());
    }
  }

  /**
   * Other sessions can get between the statements of a batch, so each is a step. PostgreSQL commits
   * them together and stops at an error; H2 commits each, and goes on.
   */
  private long[] executeBatch(Invocation execution) throws SQLException {
    List<List<Invocation>> statements = List.copyOf(batch);
    batch.clear();
    boolean isWhole = channel.catalog().isPostgres();
    boolean needsTransaction = isWhole && statements.size() > 1 && connection.mode.autoCommit();
    if (needsTransaction) {
      connection.proxy.setAutoCommit(false);
    }
    long[] counts = new long[statements.size()];
    Arrays.fill(counts, Statement.EXECUTE_FAILED);
    SQLException failure = null;
    for (int i = 0; i < counts.length && (failure == null || !isWhole); i++) {
      try {
        send(statements.get(i), execution);
        counts[i] = java.lang.reflect.Array.getLong(requireNonNull(reply.returned()), 0);
      } catch (SQLException e) {
        connection.requireOpen(e);
        failure = failure != null ? failure : e;
      }
    }
    if (needsTransaction) {
      // That commits, which after an error rolls back.
      connection.proxy.setAutoCommit(true);
    }
    if (failure == null) {
      return counts;
    } else if (isWhole) {
      Arrays.fill(counts, Statement.EXECUTE_FAILED);
    }
    SQLException all =
        new BatchUpdateException(
            failure.getMessage(),
            failure.getSQLState(),
            failure.getErrorCode(),
            counts,
            failure.getCause());
    all.setNextException(Objects.requireNonNullElse(failure.getNextException(), failure));
    throw all;
  }

  private Object rowsOf(ResultSet rows) {
    return new AppRows(channel, List.of(rows), proxy).newProxy();
  }
}
