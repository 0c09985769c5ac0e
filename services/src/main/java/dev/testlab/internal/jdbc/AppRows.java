package dev.testlab.internal.jdbc;

import dev.testlab.internal.database.Invocation;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An app's cursor over the rows of a reply, which other runs of its calls read too. */
final class AppRows extends ClosableFacade {
  /** The generated keys of a batch go on in those of its later statements. */
  private final Iterator<ResultSet> later;

  private ResultSet rows;
  private final @Nullable Statement statement;

  /** From 1. Before the first row it is 0, and after the last -1. */
  private int row;

  private boolean wasNull;

  AppRows(Channel channel, List<ResultSet> parts, @Nullable Statement statement) {
    super(channel, ResultSet.class, "This ResultSet is closed.");
    this.later = List.copyOf(parts).iterator();
    this.rows = later.next();
    this.statement = statement;
  }

  @Override
  @Nullable Object answerWhileOpen(Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    if (name.startsWith("update") || name.matches("(insert|delete|refresh)Row|moveTo.*")) {
      throw unsupported(method);
    }
    return switch (name) {
      case "getStatement" -> statement;
      case "wasNull" -> wasNull;
      case "next" -> next(method);
      case "setFetchSize", "setFetchDirection" -> null;
      default -> Crossing.toApp(onOwnRow(method, arguments), channel);
    };
  }

  private boolean next(Method method) throws SQLException {
    while (Boolean.FALSE.equals(onOwnRow(method, new Object[0]))) {
      if (!later.hasNext()) {
        return false;
      }
      rows = later.next();
      row = 0;
    }
    return true;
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
      if (arguments.length == 2
          && arguments[1] instanceof Class<?> type
          && Crossing.isOfDriver(type)) {
        return rows.getObject(
            arguments[0] instanceof String label
                ? rows.findColumn(label)
                : argument(arguments, 0, Integer.class));
      }
      Object value = Invocation.call(method, rows, arguments);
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
