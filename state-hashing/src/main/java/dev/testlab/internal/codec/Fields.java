package dev.testlab.internal.codec;

import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Some instance fields of a class, opened for reflection: the superclass's first, as declared. */
public final class Fields {
  private static final ClassValue<Fields> OF_CLASS =
      new PerClass<>(type -> new Fields(open(type, false).toArray(new Field[0])));

  private final Field[] fields;

  private Fields(Field[] fields) {
    this.fields = fields;
  }

  /** Returns every instance field of {@code type}, or refuses a class that has closed ones. */
  public static Fields of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  /** Returns every instance field of {@code type}, the JDK's closed ones too. Not cached. */
  static Fields forced(Class<?> type) {
    return new Fields(open(type, true).toArray(new Field[0]));
  }

  private static List<Field> open(Class<?> type, boolean byForce) {
    List<Field> open = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      int next = 0;
      for (Field field : owner.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())) {
          continue;
        }
        if (byForce) {
          JdkAccess.open(field);
        } else if (!field.trySetAccessible()) {
          throw Refusals.closed(type, owner);
        }
        open.add(next++, field);
      }
    }
    return open;
  }

  public Fields where(Predicate<Field> test) {
    List<Field> kept = new ArrayList<>(list());
    kept.removeIf(test.negate());
    return new Fields(kept.toArray(new Field[0]));
  }

  public List<Field> list() {
    return List.of(fields);
  }

  /** Returns what these fields of {@code owner} hold. */
  public List<@Nullable Object> valuesIn(Object owner) {
    List<@Nullable Object> values = new ArrayList<>(fields.length);
    for (Field field : fields) {
      values.add(JdkAccess.get(field, owner));
    }
    return values;
  }

  public int size() {
    return fields.length;
  }

  public @Nullable Object get(Object owner, int index) {
    return JdkAccess.get(fields[index], owner);
  }

  /** Ints are common enough to be worth reading without a box. */
  private int getInt(Object owner, int index) {
    try {
      return fields[index].getInt(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError("an opened field is closed: " + fields[index], e);
    }
  }

  /** Tells whether a field holds this very object, or this primitive value. */
  boolean holds(Object owner, int index, @Nullable Object value) {
    if (fields[index].getType() == int.class) {
      return value instanceof Integer number && number == getInt(owner, index);
    }
    Object held = get(owner, index);
    return held == value || (fields[index].getType().isPrimitive() && Objects.equals(held, value));
  }

  public void set(Object owner, int index, @Nullable Object value) {
    JdkAccess.set(fields[index], owner, value);
  }

  void write(Object owner, Encoder out) {
    for (int i = 0; i < fields.length; i++) {
      try {
        if (fields[i].getType() == int.class) {
          out.intValue(getInt(owner, i));
        } else {
          out.value(get(owner, i));
        }
      } catch (UnsupportedValueException e) {
        throw e.within(
            isOuter(fields[i])
                ? ".(the outer object of this inner class)"
                : "." + nameOf(fields[i]));
      }
    }
  }

  void read(Object owner, Decoder in) {
    for (int i = 0; i < fields.length; i++) {
      set(owner, i, in.value());
    }
  }

  Map<String, Value> describe(Object owner, Describer describer) {
    Map<String, Value> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.length; i++) {
      // Newer compilers leave an unused outer object out, and a trace must not depend on that.
      if (isOuter(fields[i])) {
        continue;
      }
      String name = nameOf(fields[i]);
      while (values.containsKey(name)) {
        name += "'";
      }
      values.put(name, describer.field(fields[i], get(owner, i)));
    }
    return values;
  }

  private static boolean isOuter(Field field) {
    return field.isSynthetic() && field.getName().startsWith("this$");
  }

  private static String nameOf(Field field) {
    String name = field.getName();
    return field.isSynthetic() && name.startsWith("val$") ? name.substring("val$".length()) : name;
  }
}
