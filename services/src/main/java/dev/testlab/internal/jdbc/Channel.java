package dev.testlab.internal.jdbc;

import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.database.SqlRequest;

/** The way from one app to one database. */
public interface Channel {
  /** Takes a step, and returns once the search has let it happen. */
  SqlReply send(AppConnection connection, SqlRequest request);

  /** Answers a question about the schema or the driver, which is no step. */
  Catalog catalog();

  ClassLoader appLoader();

  /** Returns what to throw for something that cannot be controlled. */
  Error refuse(String what);
}
