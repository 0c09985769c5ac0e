package dev.testlab.internal.database;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.model.ModelError;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the queries that properties read. */
final class Views {
  private Views() {}

  static List<List<@Nullable Object>> rowsOf(String query, Connection observer)
      throws SQLException {
    SqlText text = new SqlText(query);
    if (text.readsTime() || text.drawsIds() || text.uncontrolled().isPresent()) {
      throw new ModelError(
          "the view "
              + query
              + " depends on the time or on chance; a view must depend on rows alone");
    }
    // Whatever it does is undone, in case it is more than a query.
    observer.setAutoCommit(false);
    try (Statement statement = observer.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(plain(result, column));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      if (DatabaseErrors.isOfEnvironment(e)) {
        throw e;
      }
      throw new ModelError("the view " + query + " " + SqlReply.failed(e).summary());
    } finally {
      observer.rollback();
      observer.setAutoCommit(true);
    }
  }

  /** A class of Testlab's own driver must not reach a property. */
  private static @Nullable Object plain(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof java.sql.Array array) {
      return Arrays.asList((Object[]) array.getArray());
    }
    return value == null || Heap.isJdk(value.getClass()) ? value : result.getString(column);
  }
}
