package dev.testlab.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** An app's data source. Opening a connection is no step, and any thread may do it. */
public final class AppDataSource extends Facade {
  private AppDataSource(Channel channel) {
    super(channel, DataSource.class);
  }

  public static DataSource of(Channel channel) {
    return (DataSource) new AppDataSource(channel).newProxy();
  }

  @Override
  @Nullable Object answer(Object proxy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    return switch (method.getName()) {
      case "getConnection" -> new AppConnection(channel).proxy;
      case "getLoginTimeout" -> 0;
      case "setLoginTimeout", "getLogWriter", "setLogWriter" -> null;
      default -> throw new SQLFeatureNotSupportedException(method.getName());
    };
  }
}
