package dev.testlab.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.Invocation;
import dev.testlab.internal.heap.Heap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.sql.BatchUpdateException;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.util.Calendar;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies values between an app and Testlab's driver. Requests and replies are kept and used again,
 * so neither side may share anything mutable, and each side has its own classes of the driver.
 */
final class Crossing {
  private Crossing() {}

  static boolean isOfDriver(Class<?> type) {
    return type.getName().startsWith("org.postgresql.") || type.getName().startsWith("org.h2.");
  }

  static @Nullable Object toDriver(@Nullable Object value, Channel channel) {
    try {
      if (value instanceof InputStream in) {
        byte[] bytes = in.readAllBytes();
        return new Remade(Invocation.textOf(bytes), connection -> new ByteArrayInputStream(bytes));
      } else if (value instanceof Reader reader) {
        StringWriter text = new StringWriter();
        reader.transferTo(text);
        return new Remade(text.toString(), connection -> new StringReader(text.toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (value != null
        && Proxy.isProxyClass(value.getClass())
        && Proxy.getInvocationHandler(value) instanceof ArrayValue array) {
      return array;
    } else if (value instanceof Blob || value instanceof Clob || value instanceof SQLXML) {
      throw channel.refuse(
          "passes a "
              + value.getClass().getSimpleName()
              + " as a parameter; pass its bytes or its text");
    } else if (value instanceof Serializable && isOfDriver(value.getClass())) {
      Object copy = requireNonNull(copyInto(value.getClass().getClassLoader(), value));
      return new Remade(
          copy.toString(),
          connection ->
              Objects.requireNonNullElse(
                  copyInto(connection.getClass().getClassLoader(), copy), copy));
    }
    return copyOf(value);
  }

  private record Remade(String text, Invocation.Made maker) implements Invocation.Made {
    @Override
    public Object on(Connection connection) throws SQLException {
      return maker.on(connection);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's dates are such.
  private static @Nullable Object copyOf(@Nullable Object value) {
    if (value instanceof java.util.Date date) {
      return date.clone();
    } else if (value instanceof Calendar calendar) {
      return calendar.clone();
    } else if (value != null && value.getClass().isArray()) {
      int length = java.lang.reflect.Array.getLength(value);
      Object copy =
          java.lang.reflect.Array.newInstance(value.getClass().getComponentType(), length);
      System.arraycopy(value, 0, copy, 0, length);
      return copy;
    }
    return value;
  }

  static @Nullable Object toApp(@Nullable Object value, Channel channel) {
    if (value instanceof ResultSet rows) {
      return new AppRows(channel, List.of(rows), null).newProxy();
    } else if (value instanceof Serializable && isOfDriver(value.getClass())) {
      return Objects.requireNonNullElse(copyInto(channel.appLoader(), value), value);
    }
    return copyOf(value);
  }

  /**
   * Returns an exception of the driver's own class if the app has that, and else of JDBC's nearest.
   */
  static SQLException toApp(SQLException error, ClassLoader appLoader) {
    SQLException copy =
        copyInto(appLoader, error) instanceof SQLException own ? own : standardLike(error);
    copy.fillInStackTrace();
    return copy;
  }

  private static SQLException standardLike(SQLException error) {
    SQLException copy;
    if (error instanceof BatchUpdateException batch) {
      copy =
          new BatchUpdateException(
              error.getMessage(),
              error.getSQLState(),
              error.getErrorCode(),
              batch.getUpdateCounts());
    } else {
      Class<?> type = error.getClass();
      while (!Heap.isJdk(type)) {
        type = type.getSuperclass();
      }
      try {
        copy =
            (SQLException)
                type.getConstructor(String.class, String.class, int.class)
                    .newInstance(error.getMessage(), error.getSQLState(), error.getErrorCode());
      } catch (ReflectiveOperationException e) {
        copy = new SQLException(error.getMessage(), error.getSQLState(), error.getErrorCode());
      }
    }
    if (error.getNextException() != null) {
      copy.setNextException(standardLike(error.getNextException()));
    }
    return copy;
  }

  /** Returns a copy made of the classes that {@code loader} has, or null if it lacks one. */
  @SuppressWarnings("BanSerializableRead") // It reads only what it has just written.
  private static @Nullable Object copyInto(ClassLoader loader, Object value) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      }
      return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
        @Override
        protected ObjectStreamClass readClassDescriptor()
            throws IOException, ClassNotFoundException {
          // Rewriting changes the serial version of a class that declares none.
          ObjectStreamClass written = super.readClassDescriptor();
          return ObjectStreamClass.lookupAny(Class.forName(written.getName(), false, loader));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) {
          return type.forClass();
        }
      }.readObject();
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      return null;
    }
  }
}
