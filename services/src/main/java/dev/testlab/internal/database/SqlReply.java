package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.hashing.Hashes;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A database's answer to a request. Its result sets are the driver's own, scrollable and kept open,
 * so that each getter converts a value just as the driver does.
 *
 * @param returned what the method that executed the statement returned
 * @param results each a {@link ResultSet} or an update count
 * @param statement the driver's, for the out parameters of a procedure
 * @param summary for a trace
 * @param keepsSession whether the connection has a transaction or other state afterwards
 */
public record SqlReply(
    @Nullable SQLException error,
    @Nullable Object returned,
    List<Object> results,
    @Nullable ResultSet keys,
    @Nullable Statement statement,
    String summary,
    long content,
    boolean keepsSession) {
  private static final int MAX_ROWS_SHOWN = 5;

  public static final SqlReply DONE = new SqlReply(null, null, List.of(), null, null, "", 0, false);

  /**
   * Engines put the ids of processes and transactions into their messages, so digits do not count.
   */
  public static SqlReply failed(SQLException error) {
    String line =
        String.valueOf(error.getMessage())
            .lines()
            .findFirst()
            .orElse("")
            .replaceFirst("; SQL statement:$", "");
    String words =
        line.replaceFirst(
            "(?i)(deadlock detected|timeout trying to lock|concurrent update|violation: \"[^ ]*).*",
            "$1");
    return new SqlReply(
        error,
        null,
        List.of(),
        null,
        null,
        "fails with " + error.getSQLState() + ": " + words,
        Hashes.of(error.getSQLState() + words.replaceAll("\\d", "")),
        false);
  }

  /** Reads all that a statement has to give, and returns it. */
  static SqlReply of(Statement statement, @Nullable Object returned, boolean wantsKeys)
      throws SQLException {
    List<Object> results = new ArrayList<>();
    ResultSet keys = wantsKeys ? statement.getGeneratedKeys() : null;
    if (returned instanceof Boolean hasRows) {
      for (boolean isRows = hasRows;
          isRows || statement.getUpdateCount() >= 0;
          isRows = statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)) {
        results.add(isRows ? statement.getResultSet() : (Object) (long) statement.getUpdateCount());
        if (statement.getClass().getName().startsWith("org.h2.")) {
          // It has one result, which asking for more would close.
          break;
        }
      }
    } else if (returned instanceof Number count) {
      results.add(count.longValue());
    } else if (returned instanceof ResultSet rows) {
      results.add(rows);
    }
    StringJoiner summary = new StringJoiner(", ");
    StringBuilder content = new StringBuilder();
    for (Object result : results) {
      summary.add(
          result instanceof ResultSet rows
              ? "gets " + read(rows, content)
              : changes((Long) result));
    }
    if (returned != null && returned.getClass().isArray()) {
      summary.add(changes(java.lang.reflect.Array.getLong(requireNonNull(returned), 0)));
    }
    if (keys != null && keys.getMetaData().getColumnCount() > 0) {
      summary.add("with keys " + read(keys, content));
    }
    return new SqlReply(
        null,
        returned,
        results,
        keys,
        statement,
        summary.toString(),
        Hashes.of(content.append(summary).toString()),
        false);
  }

  private static String changes(long rows) {
    return "changes " + rows + (rows == 1 ? " row" : " rows");
  }

  /** Also has the driver look its types up now, while the connection is free. */
  private static String read(ResultSet rows, StringBuilder content) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      content
          .append(columns.getColumnLabel(column))
          .append(' ')
          .append(columns.getColumnType(column))
          .append('\n');
    }
    List<List<@Nullable String>> shown = new ArrayList<>();
    int count = 0;
    for (; rows.next(); count++) {
      List<@Nullable String> row = new ArrayList<>();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        String cell =
            rows.getObject(column) instanceof byte[] bytes
                ? Invocation.textOf(bytes)
                : rows.getString(column);
        content.append(cell == null ? -1 : cell.length()).append(':').append(cell);
        row.add(cell);
      }
      shown.addAll(count < MAX_ROWS_SHOWN ? List.of(row) : List.of());
    }
    return count == 0
        ? "no row"
        : shown.stream().map(Object::toString).collect(joining(" "))
            + (count > shown.size() ? " and " + (count - shown.size()) + " more" : "");
  }

  SqlReply keepingSession(boolean keeps) {
    return new SqlReply(error, returned, results, keys, statement, summary, content, keeps);
  }

  public long digest() {
    return content + (keepsSession ? 1 : 0);
  }

  /** Tells whether its statement may have written a row. */
  boolean mayHaveWritten() {
    return error == null && !results.equals(List.of(0L));
  }

  /** Frees what the driver keeps for a reply that nobody will read. */
  void discard() throws SQLException {
    if (statement != null) {
      statement.close();
    }
  }
}
