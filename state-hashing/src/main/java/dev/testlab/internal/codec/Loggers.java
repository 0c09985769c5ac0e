package dev.testlab.internal.codec;

import dev.testlab.internal.heap.Heap;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Loggers and levels stand for themselves, by class and name: what was logged is not state. That
 * goes only for the classes of the JDK and of the logging libraries. A user's own logger may keep
 * lines that a property reads, so it is copied like any other object.
 */
final class Loggers {
  private static final List<String> LIBRARIES =
      List.of(
          "ch.qos.logback.",
          "org.apache.commons.logging.",
          "org.apache.log4j.",
          "org.apache.logging.",
          "org.jboss.logging.",
          "org.jboss.logmanager.",
          "org.jboss.slf4j.",
          "org.slf4j.",
          "org.tinylog.");

  private static final Set<String> LOGGERS =
      Set.of(
          "java.lang.System$Logger",
          "java.util.logging.Logger",
          "org.apache.commons.logging.Log",
          "org.apache.log4j.Category",
          "org.apache.logging.log4j.Logger",
          "org.jboss.logging.BasicLogger",
          "org.slf4j.Logger");

  private static final Set<String> LEVELS =
      Set.of("java.util.logging.Level", "org.apache.logging.log4j.Level");

  /** Adapters wrap loggers, but never this deep. */
  private static final int MAX_WRAPPERS = 3;

  private Loggers() {}

  /** Returns null unless {@code type} is a logger or a level. */
  static @Nullable Shape of(Class<?> type) {
    if (LEVELS.contains(type.getName())) {
      return new FamilyShape(type.getName(), Loggers::level);
    }
    return isKnownLogger(type) ? new FamilyShape(type.getName(), Loggers::logger) : null;
  }

  private static boolean isKnownLogger(Class<?> type) {
    boolean isKnown = Heap.isJdk(type);
    for (String library : LIBRARIES) {
      isKnown |= type.getName().startsWith(library);
    }
    return isKnown && isLogger(type);
  }

  private static boolean isLogger(@Nullable Class<?> type) {
    if (type == null) {
      return false;
    }
    boolean found = LOGGERS.contains(type.getName()) || isLogger(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      found |= isLogger(implemented);
    }
    return found;
  }

  private static Shape level(Object level, Shapes shapes) {
    // Two levels of java.util.logging may share a name; the hash of one is its number.
    String number = Heap.isJdk(level.getClass()) ? " " + level.hashCode() : "";
    return shapes.register(
        new ConstantShape(
            level.getClass().getName() + "#" + level + number, level.toString(), level));
  }

  private static Shape logger(Object logger, Shapes shapes) {
    String name = nameOf(logger, 0);
    if (name == null) {
      throw new UnsupportedValueException(
          "a logger without a name; give it one, or keep it in a static or @Constant field");
    }
    return shapes.register(
        new ConstantShape(logger.getClass().getName() + "#" + name, "logger " + name, logger));
  }

  private static @Nullable String nameOf(Object logger, int depth) {
    for (Class<?> owner = logger.getClass(); owner != null; owner = owner.getSuperclass()) {
      if (owner.getName().equals("java.util.logging.Logger")) {
        return (String) Internals.get(logger, "name");
      }
    }
    if (logger instanceof System.Logger system) {
      return system.getName();
    }
    try {
      Method getName = logger.getClass().getMethod("getName");
      getName.trySetAccessible();
      return getName.invoke(logger) instanceof String name ? name : null;
    } catch (ReflectiveOperationException noGetter) {
      return nameInFields(logger, depth);
    }
  }

  /** Commons Logging has no getter. Its classes hold the name, or another library's logger. */
  private static @Nullable String nameInFields(Object logger, int depth) {
    Fields fields = Fields.forced(logger.getClass());
    for (int i = 0; i < fields.size(); i++) {
      Object held = fields.get(logger, i);
      String field = fields.list().get(i).getName();
      if (held instanceof String name && (field.equals("name") || field.equals("logName"))) {
        return name;
      } else if (held != null && depth < MAX_WRAPPERS && isKnownLogger(held.getClass())) {
        return nameOf(held, depth + 1);
      }
    }
    return fields.size() == 0 ? "" : null;
  }
}
