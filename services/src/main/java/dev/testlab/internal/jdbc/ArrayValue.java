package dev.testlab.internal.jdbc;

import dev.testlab.internal.database.Invocation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An SQL array that an app has made, to be made again on the real connection. */
record ArrayValue(String type, List<@Nullable Object> elements)
    implements Invocation.Made, InvocationHandler {
  ArrayValue(String type, @Nullable Object[] elements) {
    this(type, Arrays.asList(elements));
  }

  Object proxy() {
    return Proxy.newProxyInstance(
        ArrayValue.class.getClassLoader(), new Class<?>[] {java.sql.Array.class}, this);
  }

  @Override
  public Object on(Connection connection) throws SQLException {
    return connection.createArrayOf(type, elements.toArray());
  }

  @Override
  public @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws SQLException {
    return switch (method.getName()) {
      case "getArray" -> elements.toArray();
      case "getBaseTypeName" -> type;
      case "free" -> null;
      case "toString" -> toString();
      case "hashCode" -> System.identityHashCode(proxy);
      case "equals" -> arguments != null && proxy == arguments[0];
      default -> throw new SQLFeatureNotSupportedException(method.getName(), "0A000");
    };
  }

  @Override
  public String toString() {
    return type + Invocation.textOf(elements.toArray());
  }
}
