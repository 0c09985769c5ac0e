package dev.testlab.internal.codec;

import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An object that is saved as another value, and built anew from it. */
final class WrapperShape<T> extends Shape {
  private final Class<T> type;
  private final Function<T, @Nullable Object> save;
  private final Function<@Nullable Object, Object> restore;
  private final String doubt;

  /** For the JDK's classes, whose {@code restore} is known to undo {@code save}. */
  WrapperShape(
      Class<T> type,
      Sharing sharing,
      Function<T, @Nullable Object> save,
      Function<@Nullable Object, Object> restore) {
    this(type, sharing, save, restore, "");
  }

  private WrapperShape(
      Class<T> type,
      Sharing sharing,
      Function<T, @Nullable Object> save,
      Function<@Nullable Object, Object> restore,
      String doubt) {
    super(type.getName(), sharing, sharing == Sharing.MUTABLE);
    this.type = type;
    this.save = save;
    this.restore = restore;
    this.doubt = doubt;
  }

  static Shape adapting(Shapes.Adapter adapter) {
    String name = adapter.type().getSimpleName();
    return new WrapperShape<>(
        adapter.type(),
        Sharing.MUTABLE,
        guarded(adapter.save(), name)::apply,
        guarded(adapter.restore(), name),
        "the adapter for " + name + " does not restore what it saves");
  }

  private static <A extends @Nullable Object, B extends @Nullable Object> Function<A, B> guarded(
      Function<A, B> function, String name) {
    return value -> {
      try {
        return function.apply(value);
      } catch (RuntimeException e) {
        throw new UnsupportedValueException("a " + name + " whose adapter threw " + e);
      }
    };
  }

  @Override
  void write(Object value, Encoder out) {
    Object saved = save.apply(type.cast(value));
    if (saved == value) {
      throw new UnsupportedValueException(
          "a "
              + type.getSimpleName()
              + " whose adapter saves it as itself; save it as a record, a string or a collection");
    }
    out.value(saved);
  }

  @Override
  Object read(Decoder in, int slot) {
    if (!doubt.isEmpty()) {
      in.doubt(doubt);
    }
    return in.bind(slot, restore.apply(in.value()));
  }

  @Override
  Value describe(Object value, Describer describer) {
    return describer.value(
        value instanceof BitSet bits ? bits.stream().toArray() : save.apply(type.cast(value)));
  }
}
