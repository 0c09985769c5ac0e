package dev.testlab.internal.jdbc;

import dev.testlab.internal.database.Invocation;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An app's view of metadata: of the database, or of a statement's parameters or columns. */
final class CatalogObject extends Facade {
  private final AppConnection connection;
  private final List<Invocation> way;

  private CatalogObject(AppConnection connection, Class<?> type, List<Invocation> way) {
    super(connection.channel, type);
    this.connection = connection;
    this.way = way;
  }

  /** {@code way} leads from a connection to the object that has {@code method}. */
  static @Nullable Object ask(
      AppConnection connection, List<Invocation> way, Method method, @Nullable Object[] arguments)
      throws SQLException {
    List<Invocation> longer = new ArrayList<>(way);
    longer.add(new Invocation(method, Arrays.asList(arguments.clone())));
    Channel channel = connection.channel;
    Object answer;
    try {
      answer = channel.catalog().ask(longer);
    } catch (SQLException e) {
      throw Crossing.toApp(e, channel.appLoader());
    }
    if (answer != null && method.getReturnType().getSimpleName().endsWith("MetaData")) {
      return new CatalogObject(connection, method.getReturnType(), longer).newProxy();
    }
    return Crossing.toApp(answer, channel);
  }

  @Override
  @Nullable Object answer(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (method.getName().equals("getConnection")) {
      return connection.proxy;
    }
    Object answer = ask(connection, way, method, arguments);
    // The real one may hold a password.
    return method.getName().equals("getURL")
        ? String.valueOf(answer).replaceFirst("\\?.*", "")
        : answer;
  }
}
