package dev.testlab.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** An app's data source. Opening a connection is no step, and any thread may do it. */
public final class AppDataSource extends Facade {
  private final boolean isPool;

  private AppDataSource(Channel channel, boolean isPool) {
    super(channel, DataSource.class);
    this.isPool = isPool;
  }

  public static DataSource of(Channel channel, boolean isPool) {
    return (DataSource) new AppDataSource(channel, isPool).newProxy();
  }

  @Override
  @Nullable Object answer(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    return switch (method.getName()) {
      case "getConnection" ->
          new AppConnection(channel, isPool || AppConnection.isCalledBy("com.zaxxer.hikari."))
              .proxy;
      case "getLoginTimeout" -> 0;
      case "setLoginTimeout", "getLogWriter", "setLogWriter" -> null;
      default -> throw new SQLFeatureNotSupportedException(method.getName());
    };
  }
}
