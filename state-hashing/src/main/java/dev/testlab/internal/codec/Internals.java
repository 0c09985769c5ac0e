package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes by name the private fields that the JDK declares in an object. */
final class Internals {
  private static final ClassValue<Map<String, Field>> BY_NAME =
      new PerClass<>(
          type -> {
            Map<String, Field> byName = new HashMap<>();
            for (Field field : Fields.forced(type).list()) {
              // A user's subclass may have a field of the same name.
              if (Heap.isJdk(field.getDeclaringClass())) {
                byName.put(field.getName(), field);
              }
            }
            return byName;
          });

  private Internals() {}

  static boolean has(Object owner, String name) {
    return BY_NAME.get(owner.getClass()).containsKey(name);
  }

  static @Nullable Object get(Object owner, String name) {
    return JdkAccess.get(field(owner, name), owner);
  }

  /** Reads a field that is never null. */
  static <T> T get(Object owner, String name, Class<T> type) {
    return type.cast(requireNonNull(get(owner, name), name));
  }

  /** Tells whether a boolean field, which some JDKs lack, is there and true. */
  static boolean isSet(Object owner, String name) {
    return has(owner, name) && get(owner, name, Boolean.class);
  }

  static void set(Object owner, String name, @Nullable Object value) {
    JdkAccess.set(field(owner, name), owner, value);
  }

  /** Returns an array that fits a field whose element type source code cannot name. */
  static Object newArrayFor(Object owner, String name, int length) {
    return Array.newInstance(field(owner, name).getType().getComponentType(), length);
  }

  private static Field field(Object owner, String name) {
    Field field = BY_NAME.get(owner.getClass()).get(name);
    if (field == null) {
      throw Refusals.closed(owner.getClass(), owner.getClass());
    }
    return field;
  }
}
