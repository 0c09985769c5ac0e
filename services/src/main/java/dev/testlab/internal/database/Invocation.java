package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.jvm.Threads;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a JDBC method, to be made again on the driver's own object. */
public record Invocation(Method method, List<@Nullable Object> arguments) {
  /** An argument that must be made anew for each use, such as a stream. */
  public interface Made {
    Object on(Connection connection) throws SQLException;
  }

  public @Nullable Object on(Object target, Connection connection) throws SQLException {
    @Nullable Object[] values = arguments.toArray();
    for (int i = 0; i < values.length; i++) {
      values[i] = values[i] instanceof Made made ? made.on(connection) : values[i];
    }
    return call(method, target, values);
  }

  /** Calls a method of a driver's object, and throws what it throws. */
  public static @Nullable Object call(Method method, Object target, @Nullable Object[] arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw Threads.rethrow(requireNonNull(e.getCause()));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the same call with its SQL, if it has any, as the engine is to get it. */
  Invocation controlled() {
    if (!takesSql()) {
      return this;
    }
    List<@Nullable Object> changed = new ArrayList<>(arguments);
    changed.set(0, new SqlText((String) requireNonNull(arguments.get(0))).controlled());
    return new Invocation(method, changed);
  }

  public boolean takesSql() {
    return method.getName().matches("prepare.*|execute.*|addBatch") && !arguments.isEmpty();
  }

  /** Returns a text that is equal only for equal values. */
  public static String textOf(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof Calendar calendar) {
      return calendar.getTimeZone().getID();
    } else if (value instanceof java.util.Date date && value.getClass() == java.util.Date.class) {
      return date.toInstant().toString();
    }
    String text = Arrays.deepToString(new Object[] {value});
    return text.substring(1, text.length() - 1);
  }

  public long digest() {
    long digest = Hashes.of(method.getName());
    for (Object argument : arguments) {
      digest =
          Hashes.of(
              digest,
              argument == null
                  ? 0
                  : Hashes.of(argument.getClass().getSimpleName() + textOf(argument)));
    }
    return digest;
  }
}
