package dev.testlab.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.Invocation;
import dev.testlab.internal.database.RealDatabase;
import dev.testlab.internal.hashing.Hashes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about one database's schema and driver. Once the schema is fixed, each is asked
 * once.
 */
public final class Catalog {
  private final RealDatabase database;
  private final Map<Long, Optional<Object>> answers = new HashMap<>();
  private boolean isFixed;

  public Catalog(RealDatabase database) {
    this.database = database;
  }

  public void fix() {
    isFixed = true;
  }

  boolean isPostgres() {
    return database.engineName().startsWith("PostgreSQL");
  }

  ResultSet noRows() throws SQLException {
    return database.catalog().getMetaData().getSchemas(null, "no such schema");
  }

  /**
   * Makes the calls in turn, each on what the one before returned. A pool may ask from any thread.
   */
  synchronized @Nullable Object ask(List<Invocation> calls) throws SQLException {
    long key = calls.stream().mapToLong(Invocation::digest).reduce(0, Hashes::of);
    Optional<Object> known = answers.get(key);
    if (known != null) {
      return known.orElse(null);
    }
    Object target =
        calls.size() == 1
            ? database.catalog()
            : requireNonNull(ask(calls.subList(0, calls.size() - 1)));
    Object answer = calls.get(calls.size() - 1).on(target, database.catalog());
    if (isFixed) {
      answers.put(key, Optional.ofNullable(answer));
    }
    return answer;
  }
}
