package dev.testlab.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A statement or a result set: closing it asks nothing of the database, and ends its use. */
abstract class ClosableFacade extends Facade {
  private final String refusal;
  private boolean isClosed;

  ClosableFacade(Channel channel, Class<?> type, String refusal) {
    super(channel, type);
    this.refusal = refusal;
  }

  abstract @Nullable Object answerWhileOpen(Method method, @Nullable Object[] arguments)
      throws SQLException;

  @Override
  final @Nullable Object answer(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (method.getName().equals("close")) {
      isClosed = true;
      return null;
    } else if (method.getName().equals("isClosed")) {
      return isClosed;
    } else if (isClosed) {
      throw new SQLException(refusal, "55000");
    }
    return answerWhileOpen(method, arguments);
  }
}
