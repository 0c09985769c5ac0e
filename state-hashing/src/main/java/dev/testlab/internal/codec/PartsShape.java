package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JDK object that is saved as a few named parts, and built anew from them. This suits a class
 * whose fields hold more than its behaviour depends on, such as caches and spare room.
 */
final class PartsShape<T> extends Shape {
  private final Class<? extends T> type;
  private final Function<Parts, T> create;
  private final List<String> names = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> getters = new ArrayList<>();
  private @Nullable BiConsumer<T, @Nullable Object> filler;
  private @Nullable Function<T, String> label;
  private @Nullable BiConsumer<T, Encoder> check;

  /** The parts that were read, by name. */
  static final class Parts {
    private final List<String> names;
    private final @Nullable Object[] values;

    private Parts(List<String> names, @Nullable Object[] values) {
      this.names = names;
      this.values = values;
    }

    <V> @Nullable V orNull(String name, Class<V> type) {
      return type.cast(values[names.indexOf(name)]);
    }

    <V> V get(String name, Class<V> type) {
      return requireNonNull(orNull(name, type), name);
    }

    int number(String name) {
      return get(name, Integer.class);
    }

    boolean flag(String name) {
      return get(name, Boolean.class);
    }

    String text(String name) {
      return get(name, String.class);
    }
  }

  private PartsShape(Class<? extends T> type, Sharing sharing, Function<Parts, T> create) {
    super(type.getName(), sharing, !ObjectShape.overrides(type, "hashCode"));
    this.type = type;
    this.create = create;
  }

  /** For a class that can change, or that has no {@code equals} of its own. */
  static <T> PartsShape<T> mutable(Class<T> type, Function<Parts, T> create) {
    return new PartsShape<>(type, Sharing.MUTABLE, create);
  }

  /** Like {@link #mutable}, for a class that source code cannot name. */
  static PartsShape<Object> unnamed(Class<?> type, Function<Parts, Object> create) {
    return new PartsShape<>(type, Sharing.MUTABLE, create);
  }

  static <T> PartsShape<T> value(Class<? extends T> type, Function<Parts, T> create) {
    return new PartsShape<>(type, Sharing.VALUE, create);
  }

  /** Adds a part that the object is created from. */
  PartsShape<T> part(String name, Function<T, @Nullable Object> getter) {
    names.add(name);
    getters.add(getter);
    return this;
  }

  /** Adds the last part. It is put in once the object exists, so it may lead back to it. */
  PartsShape<T> content(
      String name, Function<T, @Nullable Object> getter, BiConsumer<T, @Nullable Object> setter) {
    filler = setter;
    return part(name, getter);
  }

  /** Describes the object by a text, and not by its parts. */
  PartsShape<T> shownAs(Function<T, String> text) {
    label = text;
    return this;
  }

  /** Runs {@code refuser} before each write, to throw for what the parts would not tell. */
  PartsShape<T> checkedBy(BiConsumer<T, Encoder> refuser) {
    check = refuser;
    return this;
  }

  @Override
  void write(Object value, Encoder out) {
    T object = type.cast(value);
    if (check != null) {
      check.accept(object, out);
    }
    for (int i = 0; i < getters.size(); i++) {
      Object part = getters.get(i).apply(object);
      try {
        out.value(part);
      } catch (UnsupportedValueException e) {
        throw e.within("." + names.get(i));
      }
    }
  }

  @Override
  Object read(Decoder in, int slot) {
    @Nullable Object[] values = new Object[names.size() - (filler == null ? 0 : 1)];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.value();
    }
    T object = in.bind(slot, create.apply(new Parts(names, values)));
    if (filler != null) {
      filler.accept(object, in.value());
    }
    return object;
  }

  @Override
  Value describe(Object value, Describer describer) {
    T object = type.cast(value);
    if (label != null) {
      return new Value.Symbol(label.apply(object));
    } else if (value instanceof Collection || value instanceof Map) {
      return ViewShape.describeContent(value, describer);
    }
    Map<String, Value> parts = new LinkedHashMap<>();
    for (int i = 0; i < getters.size(); i++) {
      parts.put(names.get(i), describer.value(getters.get(i).apply(object)));
    }
    return new Value.Struct(type.getSimpleName(), parts);
  }
}
