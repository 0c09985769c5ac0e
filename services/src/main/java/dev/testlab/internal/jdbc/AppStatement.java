package dev.testlab.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.Invocation;
import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.database.SqlRequest;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An app's statement. It collects the calls that set it up, and sends them when it is executed. */
final class AppStatement extends Facade {
  final Statement proxy;

  private final AppConnection connection;
  private final Invocation creation;

  /** By parameter or setting, the call that last set it. */
  private final Map<Object, Invocation> settings = new LinkedHashMap<>();

  private final List<Invocation> batch = new ArrayList<>();
  private int timeout;
  private int fetchSize;
  private boolean isClosed;
  private SqlReply reply = SqlReply.DONE;
  private int result;

  AppStatement(AppConnection connection, Method creator, @Nullable Object[] arguments) {
    super(connection.channel, creator.getReturnType());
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
  @Nullable Object answer(Object self, Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    if (name.equals("close") || name.equals("isClosed")) {
      isClosed |= name.equals("close");
      return name.equals("close") ? null : isClosed;
    } else if (isClosed) {
      throw new SQLException("This statement has been closed.", "55000");
    } else if (name.startsWith("execute")) {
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
          rowsOf(reply.keys() != null ? reply.keys() : channel.catalog().noRows());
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
        batch.addAll(settings.values());
        batch.add(invocation(method, arguments));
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
    boolean isBatch = method.getName().endsWith("Batch");
    if (isBatch && batch.isEmpty()) {
      return java.lang.reflect.Array.newInstance(method.getReturnType().getComponentType(), 0);
    }
    List<Invocation> calls = new ArrayList<>(List.of(creation));
    calls.addAll(isBatch ? batch : settings.values());
    calls.add(invocation(method, arguments));
    batch.clear();
    reply = SqlReply.DONE;
    result = 0;
    reply =
        connection.send(
            new SqlRequest(SqlRequest.Kind.STATEMENT, connection.mode, calls, timeout > 0));
    Object returned = reply.returned();
    if (returned == null) {
      return method.getReturnType() == boolean.class
          ? (Object) false
          : method.getReturnType() == long.class ? (Object) 0L : (Object) 0;
    }
    return returned instanceof ResultSet rows ? rowsOf(rows) : Crossing.toApp(returned, channel);
  }

  private Object rowsOf(ResultSet rows) {
    return new AppRows(channel, rows, proxy).newProxy();
  }
}
