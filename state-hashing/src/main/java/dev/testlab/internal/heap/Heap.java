package dev.testlab.internal.heap;

import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which objects hold a program's data, and follows their references. The others are immutable
 * values, or machinery such as threads, loggers and Testlab itself.
 */
public final class Heap {
  private static final List<String> LOGGING_PACKAGES =
      List.of(
          "org.slf4j.",
          "ch.qos.logback.",
          "org.apache.logging.",
          "org.apache.log4j.",
          "org.apache.commons.logging.",
          "org.jboss.logging.",
          "org.jboss.logmanager.",
          "org.tinylog.",
          "com.google.common.flogger.");

  /** The JDK's classes in the packages of collections that are values or machinery. */
  private static final Set<String> CLOSED =
      Set.of(
          "UUID",
          "Locale",
          "Currency",
          "TimeZone",
          "SimpleTimeZone",
          "ResourceBundle",
          "PropertyResourceBundle",
          "ServiceLoader",
          "Timer",
          "Scanner",
          "Formatter",
          "HexFormat",
          "Base64",
          "WeakHashMap",
          "CountDownLatch",
          "ThreadLocalRandom");

  /** A map makes these on first use, which changes nothing. */
  private static final Set<String> CACHED_VIEWS =
      Set.of("keySet", "values", "entrySet", "navigableKeySet", "descendingMap", "toStringCache");

  private static final ClassValue<Boolean> IS_OPEN = new PerClass<>(Heap::holdsData);

  private static final ClassValue<Field[]> FIELDS =
      new PerClass<>(
          type -> {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
              for (Field field : isOpen(owner) ? owner.getDeclaredFields() : new Field[0]) {
                if (!Modifier.isStatic(field.getModifiers())
                    && !(isJdk(owner) && CACHED_VIEWS.contains(field.getName()))) {
                  fields.add(JdkAccess.open(field));
                }
              }
            }
            return fields.toArray(new Field[0]);
          });

  private Heap() {}

  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  public static boolean isLogging(String className) {
    for (String prefix : LOGGING_PACKAGES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether a walk looks inside the objects of this class. */
  public static boolean isOpen(Class<?> type) {
    return IS_OPEN.get(type);
  }

  private static boolean holdsData(Class<?> type) {
    String name = type.getName();
    if (type.isArray()) {
      return true;
    } else if (ClassLoader.class.isAssignableFrom(type) || Thread.class.isAssignableFrom(type)) {
      return false;
    } else if (isJdk(type)) {
      return jdkHoldsData(type);
    }
    boolean isEngine =
        type.getClassLoader() == Heap.class.getClassLoader()
            && (name.equals("dev.testlab.Address")
                || (name.startsWith("dev.testlab.internal.")
                    && !name.matches("dev\\.testlab\\.internal\\.(api|hooks)\\..*")));
    return !isEngine && !isLogging(name);
  }

  private static boolean jdkHoldsData(Class<?> type) {
    if (Enum.class.isAssignableFrom(type)
        || Throwable.class.isAssignableFrom(type)
        || Executor.class.isAssignableFrom(type)
        || type.getName().contains("FieldUpdater")) {
      return false;
    }
    return switch (type.getPackageName()) {
      case "java.util",
          "java.util.function",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.concurrent.locks" ->
          !CLOSED.contains(type.getNestHost().getSimpleName());
      case "java.nio" -> Buffer.class.isAssignableFrom(type);
      case "java.io" -> type == ByteArrayOutputStream.class || type == StringWriter.class;
      case "java.lang" ->
          Appendable.class.isAssignableFrom(type) || ThreadLocal.class.isAssignableFrom(type);
      default -> false;
    };
  }

  /** Returns the opened instance fields that hold an object's data. The array must not change. */
  public static Field[] fields(Class<?> type) {
    return FIELDS.get(type);
  }

  /** Adds what {@code object} refers to. */
  static void addReferences(Object object, List<@Nullable Object> out) {
    if (object instanceof Object[] array) {
      out.addAll(Arrays.asList(array));
    }
    for (Field field : fields(object.getClass())) {
      if (!field.getType().isPrimitive()) {
        out.add(JdkAccess.get(field, object));
      }
    }
  }

  /**
   * Returns the roots and all that they lead to, looking only into objects that it {@code enters}.
   */
  public static Set<Object> reachable(List<?> roots, Predicate<Object> enters) {
    Set<Object> met = identitySet();
    List<@Nullable Object> pending = new ArrayList<>(roots);
    while (!pending.isEmpty()) {
      Object object = pending.remove(pending.size() - 1);
      if (object != null && met.add(object) && enters.test(object)) {
        addReferences(object, pending);
      }
    }
    return met;
  }

  public static <T> Set<T> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  /**
   * Returns what an open object holds, whatever its layout: a JDK collection's elements, a JDK
   * map's keys and values in turn, or else its fields or array elements.
   */
  public static List<@Nullable Object> contents(Object object) {
    List<@Nullable Object> contents = new ArrayList<>();
    boolean isJdk = isJdk(object.getClass());
    if (object instanceof Object[] array) {
      contents.addAll(Arrays.asList(array));
    } else if (isJdk && object instanceof Collection<?> elements) {
      try {
        contents.addAll(elements);
      } catch (ConcurrentModificationException ofAnOutdatedSubList) {
        // It can no longer be used, and so holds nothing.
      }
    } else if (isJdk && object instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        contents.add(entry.getKey());
        contents.add(entry.getValue());
      }
    } else if (isJdk && object instanceof CharSequence) {
      contents.add(object.toString());
    } else if (isJdk && object instanceof Map.Entry<?, ?> entry) {
      contents.add(entry.getKey());
      contents.add(entry.getValue());
    } else if (!(object instanceof ThreadLocal)) {
      for (Field field : fields(object.getClass())) {
        contents.add(JdkAccess.get(field, object));
      }
    }
    return contents;
  }

  /** Returns the class whose version of one of {@code Object}'s methods {@code type} has. */
  public static Class<?> declarerOf(Class<?> type, String method) {
    return JdkAccess.attempt(() -> type.getMethod(method).getDeclaringClass());
  }
}
