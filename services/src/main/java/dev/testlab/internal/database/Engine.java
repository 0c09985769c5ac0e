package dev.testlab.internal.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One scratch database on one kind of server. All that differs from engine to engine is here. */
interface Engine extends AutoCloseable {
  /** Returns its name and version. */
  String name();

  /** Testlab's own connection, which sees committed data only. */
  Connection observer();

  Session newSession() throws SQLException;

  /**
   * Tells whether it knows exactly which waiting statements can go on, and leaves deadlocks to us.
   */
  boolean knowsAllWaits();

  /** Tells whether a statement that waits stays held after its lock is free. */
  boolean holdsWaiters();

  /** Returns the names of the sequences, those behind identity columns too. */
  List<String> sequences() throws SQLException;

  /** Returns the source text of users' functions. */
  List<String> functions() throws SQLException;

  /** Returns a text that changes whenever the schema does. */
  String schemaDigest() throws SQLException;

  /** Returns null if an open transaction has locked a table against reading. */
  @Nullable Content read(Schema schema) throws SQLException;

  /** Gives the {@code tables} and every sequence their content in {@code wanted}. */
  void restore(Schema schema, Content present, Content wanted, Set<Schema.Table> tables)
      throws SQLException;

  @Override
  void close() throws SQLException;

  /** Returns the first column of each row. */
  default List<String> texts(String query) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = observer().createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }

  default void execute(String sql) throws SQLException {
    try (Statement statement = observer().createStatement()) {
      statement.execute(sql);
    }
  }
}
