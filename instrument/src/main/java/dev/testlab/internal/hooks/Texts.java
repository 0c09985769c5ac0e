package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Turns collections into text, which the JDK would do in the order of their hash tables. */
public final class Texts {
  private static final ClassValue<Boolean> HAS_JDK_TEXT =
      new PerClass<>(
          type -> {
            Class<?> owner = Heap.declarerOf(type, "toString");
            return Heap.isJdk(owner) && owner != Object.class;
          });

  private Texts() {}

  /** Returns the text of what may hold a hash table, and anything else as it is. */
  public static @Nullable Object prepared(@Nullable Object value) {
    if (!(value instanceof Collection
            || value instanceof Map
            || value instanceof Map.Entry
            || value instanceof Optional)
        || !HAS_JDK_TEXT.get(value.getClass())) {
      return value;
    } else if (value instanceof Optional<?> optional) {
      return optional.map(Texts::prepared).toString();
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return prepared(entry.getKey()) + "=" + prepared(entry.getValue());
    } else if (value instanceof Map<?, ?> map) {
      StringJoiner text = new StringJoiner(", ", "{", "}");
      Iteration.forEach(
          map,
          (key, held) ->
              text.add(part(key, map, "(this Map)") + "=" + part(held, map, "(this Map)")));
      return text.toString();
    }
    StringJoiner text = new StringJoiner(", ", "[", "]");
    Iteration.forEach(
        (Collection<?>) value, element -> text.add(part(element, value, "(this Collection)")));
    return text.toString();
  }

  private static String part(@Nullable Object part, Object whole, String itself) {
    return part == whole ? itself : String.valueOf(prepared(part));
  }

  public static @Nullable Object @Nullable [] prepared(@Nullable Object @Nullable [] values) {
    if (values == null) {
      return null;
    }
    @Nullable Object[] texts = new Object[values.length];
    Arrays.setAll(texts, i -> prepared(values[i]));
    return texts;
  }

  public static String toString(Object value) {
    return requireNonNull(prepared(value)).toString();
  }

  /** A record's generated {@code toString}. */
  public static String ofRecord(Object record) {
    StringJoiner text = new StringJoiner(", ", record.getClass().getSimpleName() + "[", "]");
    for (Field field : Heap.fields(record.getClass())) {
      text.add(field.getName() + "=" + prepared(JdkAccess.get(field, record)));
    }
    return text.toString();
  }
}
