package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.JdkAccess;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Guava's immutable maps and sets. They keep the order of insertion, and have a hash table of their
 * own inside. Where keys hash by identity that table holds for one object alone, so it is built
 * anew.
 */
final class GuavaShapes {
  private static final String PACKAGE = "com.google.common.collect.";

  private GuavaShapes() {}

  /** Returns null for any other class. {@code fields} copies an object field by field. */
  static @Nullable Shape of(Class<?> type, Supplier<Shape> fields, Shapes shapes) {
    String name = type.getName();
    if (!name.startsWith(PACKAGE)
        || !type.getSimpleName().matches("(Regular|JdkBacked)Immutable(Map|BiMap|Set)")) {
      return null;
    }
    Method copyOf =
        JdkAccess.method(
            familyOf(type),
            "copyOf",
            Map.class.isAssignableFrom(type) ? Map.class : Collection.class);
    Shape plain = shapes.register(fields.get());
    Shape rebuilt =
        shapes.register(
            PartsShape.<Object>value(
                    familyOf(type), parts -> build(copyOf, parts.get("contents", List.class)))
                .part("contents", GuavaShapes::contentsOf));
    return new FamilyShape(name, (value, unused) -> needsRebuilding(value) ? rebuilt : plain);
  }

  /** Returns the public class, such as {@code ImmutableMap}. */
  private static Class<?> familyOf(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        ? type
        : familyOf(requireNonNull(type.getSuperclass()));
  }

  private static boolean needsRebuilding(Object table) {
    boolean hashesValues = table.getClass().getName().endsWith("BiMap");
    Collection<?> hashed =
        table instanceof Map<?, ?> map && !hashesValues ? map.keySet() : contentsOf(table);
    return hashed.stream().anyMatch(HashTables::hashesByIdentity);
  }

  /** Returns the elements, or the keys and values in turn. */
  private static List<Object> contentsOf(Object table) {
    if (table instanceof Map<?, ?> map) {
      List<Object> contents = new ArrayList<>();
      map.forEach((key, value) -> contents.addAll(List.of(key, value)));
      return contents;
    }
    return new ArrayList<>((Collection<?>) table);
  }

  private static Object build(Method copyOf, List<?> contents) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    boolean isMap = copyOf.getParameterTypes()[0] == Map.class;
    for (int i = 0; isMap && i < contents.size(); i += 2) {
      entries.put(contents.get(i), contents.get(i + 1));
    }
    return requireNonNull(JdkAccess.call(copyOf, null, isMap ? entries : contents));
  }
}
