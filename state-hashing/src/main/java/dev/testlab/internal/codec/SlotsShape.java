package dev.testlab.internal.codec;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A mutable object with a fixed number of slots: an atomic reference or array. */
final class SlotsShape<T> extends Shape {
  /** Fills one slot. */
  interface Setter<T> {
    void set(T owner, int index, @Nullable Object value);
  }

  private final Function<T, List<?>> contents;
  private final IntFunction<T> create;
  private final Setter<T> setter;

  SlotsShape(
      Class<?> type, Function<T, List<?>> contents, IntFunction<T> create, Setter<T> setter) {
    super(type.getName(), Sharing.MUTABLE, true);
    this.contents = contents;
    this.create = create;
    this.setter = setter;
  }

  @Override
  void write(Object value, Encoder out) {
    out.sequence(contentsOf(value));
  }

  @Override
  Object read(Decoder in, int slot) {
    int size = in.count();
    T owner = in.bind(slot, create.apply(size));
    for (int i = 0; i < size; i++) {
      setter.set(owner, i, in.value());
    }
    return owner;
  }

  @Override
  Value describe(Object value, Describer describer) {
    List<Value> values = describer.elements(contentsOf(value), false);
    return value instanceof AtomicReference ? values.get(0) : new Value.Sequence(values);
  }

  @SuppressWarnings("unchecked") // A shape only gets objects of the class that it was chosen for.
  private List<?> contentsOf(Object value) {
    return contents.apply((T) value);
  }
}
