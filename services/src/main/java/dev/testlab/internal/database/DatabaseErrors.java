package dev.testlab.internal.database;

import dev.testlab.internal.model.ModelError;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Objects;

/** Tells a failure of the database itself from an answer that it gives to a statement. */
public final class DatabaseErrors {
  private DatabaseErrors() {}

  /**
   * A lost connection, a full disk, a server that shuts down, or H2 being closed or out of memory.
   */
  static boolean isOfEnvironment(SQLException error) {
    return Objects.toString(error.getSQLState(), "").matches("(08|53|57P|58).*|90098|90108|90121");
  }

  static boolean isLockTimeout(SQLException error) {
    return "55P03".equals(error.getSQLState());
  }

  /** A driver may quote the URL, and with it a password. */
  static ModelError ofEnvironment(SQLException error) {
    return new ModelError(
        ModelError.Kind.ENVIRONMENT,
        "the database has failed, or cannot be reached: "
            + String.valueOf(error.getMessage())
                .replaceAll("jdbc:\\S*", "the URL")
                .replaceAll("//\\S*@|\\S*@(?=\\S)", ""));
  }

  public static SqlReply disconnected() {
    return SqlReply.failed(
        new SQLNonTransientConnectionException("the connection to the database was lost", "08006"));
  }

  static SqlReply deadlock() {
    return SqlReply.failed(new SQLException("ERROR: deadlock detected", "40P01"));
  }

  static SqlReply lockTimeout() {
    return SqlReply.failed(
        new SQLException("ERROR: canceling statement due to lock timeout", "55P03"));
  }
}
