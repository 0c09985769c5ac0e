package dev.testlab.internal.jdbc;

import dev.testlab.internal.database.Invocation;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** An app's cursor over the rows of a reply, which other runs of its calls read too. */
final class AppRows extends Facade {
  private final ResultSet rows;
  private final @Nullable Statement statement;

  /** From 1. Before the first row it is 0, and after the last -1. */
  private int row;

  private boolean wasNull;
  private boolean isClosed;

  AppRows(Channel channel, ResultSet rows, @Nullable Statement statement) {
    super(channel, ResultSet.class);
    this.rows = rows;
    this.statement = statement;
  }

  @Override
  @Nullable Object answer(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    if (name.equals("close") || name.equals("isClosed")) {
      isClosed |= name.equals("close");
      return name.equals("close") ? null : isClosed;
    } else if (isClosed) {
      throw new SQLException("This ResultSet is closed.", "55000");
    } else if (name.startsWith("update") || name.matches("(insert|delete|refresh)Row|moveTo.*")) {
      throw unsupported(method);
    }
    return switch (name) {
      case "getStatement" -> statement;
      case "wasNull" -> wasNull;
      case "setFetchSize", "setFetchDirection" -> null;
      default -> Crossing.toApp(onOwnRow(method, arguments), channel);
    };
  }

  private @Nullable Object onOwnRow(Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (row < 0) {
      rows.afterLast();
    } else if (row == 0) {
      rows.beforeFirst();
    } else if (rows.getRow() != row) {
      rows.absolute(row);
    }
    try {
      @Nullable Object[] asked = arguments.clone();
      if (arguments.length == 2
          && arguments[1] instanceof Class<?> type
          && Crossing.isOfDriver(type)) {
        return rows.getObject(
            arguments[0] instanceof String label
                ? rows.findColumn(label)
                : argument(arguments, 0, Integer.class));
      }
      Object value = Invocation.call(method, rows, asked);
      if (method.getName().startsWith("get") && arguments.length > 0) {
        wasNull = rows.wasNull();
      } else {
        row = rows.isAfterLast() ? -1 : rows.getRow();
      }
      return value;
    } catch (SQLException e) {
      throw Crossing.toApp(e, channel.appLoader());
    }
  }
}
