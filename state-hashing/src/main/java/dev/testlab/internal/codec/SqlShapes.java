package dev.testlab.internal.codec;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The dates of {@code java.sql}, apart from the rest since a runtime may lack that module. */
@SuppressWarnings("JavaUtilDate") // Users' state may hold any of these.
final class SqlShapes {
  private SqlShapes() {}

  static @Nullable Shape of(Class<?> type) {
    if (type == Timestamp.class) {
      return JdkShapes.mutable(
          Timestamp.class, Timestamp::toInstant, Instant.class, Timestamp::from);
    } else if (type == Date.class) {
      return JdkShapes.mutable(
          Date.class, SqlShapes::instantOf, Instant.class, it -> new Date(it.toEpochMilli()));
    } else if (type == Time.class) {
      return JdkShapes.mutable(
          Time.class, SqlShapes::instantOf, Instant.class, it -> new Time(it.toEpochMilli()));
    }
    return null;
  }

  private static Instant instantOf(java.util.Date date) {
    return Instant.ofEpochMilli(date.getTime());
  }
}
