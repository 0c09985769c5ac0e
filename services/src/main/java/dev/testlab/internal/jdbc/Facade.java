package dev.testlab.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What all of an app's JDBC objects do alike. Each is a proxy, since JDBC has a thousand methods.
 */
abstract class Facade implements InvocationHandler {
  final Channel channel;
  private final Class<?> type;

  Facade(Channel channel, Class<?> type) {
    this.channel = channel;
    this.type = type;
  }

  /** Returns a new object that this one answers for. */
  final Object newProxy() {
    return Proxy.newProxyInstance(Facade.class.getClassLoader(), new Class<?>[] {type}, this);
  }

  abstract @Nullable Object answer(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException;

  @Override
  public final @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] given) throws SQLException {
    @Nullable Object[] arguments = given != null ? given : new Object[0];
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> type.getSimpleName() + " of Testlab";
      case "isWrapperFor" -> arguments[0] instanceof Class<?> wanted && wanted.isInstance(proxy);
      case "unwrap" -> {
        if (arguments[0] instanceof Class<?> wanted && wanted.isInstance(proxy)) {
          yield proxy;
        }
        throw new SQLException("a " + type.getSimpleName() + " of Testlab is no " + arguments[0]);
      }
      case "getWarnings" -> null;
      case "clearWarnings" -> type == Connection.class ? answer(proxy, method, arguments) : null;
      default -> answer(proxy, method, arguments);
    };
  }

  final Error unsupported(Method method) {
    return channel.refuse(
        "calls "
            + type.getSimpleName()
            + "."
            + method.getName()
            + ", which Testlab cannot control");
  }

  static <T> T argument(@Nullable Object[] arguments, int place, Class<T> type) {
    return type.cast(requireNonNull(arguments[place]));
  }
}
