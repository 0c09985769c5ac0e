package dev.testlab.internal.database;

import dev.testlab.internal.model.ModelError;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Gives tests the private PostgreSQL server. */
public final class Servers {
  private Servers() {}

  /** Tells whether PostgreSQL is installed. In CI it must be. */
  public static boolean hasPostgres() {
    try {
      return PrivateServer.get() != null;
    } catch (ModelError e) {
      if (Boolean.getBoolean("postgres.required")
          || !e.getMessage().startsWith("there is no PostgreSQL")) {
        throw e;
      }
      return false;
    }
  }

  /** Returns the URL of one of the server's databases, with its password. */
  public static String url(String database) {
    return PrivateServer.get().url.replace("/postgres?", "/" + database + "?")
        + "&password="
        + PrivateServer.get().password;
  }

  public static List<String> run(String database, String sql) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url(database));
        Statement statement = connection.createStatement()) {
      for (ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
          rows != null && rows.next(); ) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }
}
