package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A list or deque, in its order. */
final class SequenceShape extends Shape {
  private final IntFunction<Collection<@Nullable Object>> create;
  private final UnaryOperator<Collection<@Nullable Object>> finish;

  SequenceShape(Class<?> type, IntFunction<Collection<@Nullable Object>> create) {
    this(type.getName(), Sharing.MUTABLE, create, UnaryOperator.identity());
  }

  private SequenceShape(
      String name,
      Sharing sharing,
      IntFunction<Collection<@Nullable Object>> create,
      UnaryOperator<Collection<@Nullable Object>> finish) {
    super(name, sharing, false);
    this.create = create;
    this.finish = finish;
  }

  /** Stands for {@code List.of}, {@code Stream.toList} and their like, which are one kind. */
  static Shape immutable() {
    return new SequenceShape(
        "immutable list",
        Sharing.VALUE,
        ArrayList::new,
        list -> list.contains(null) ? list.stream().toList() : List.copyOf(list));
  }

  @Override
  void write(Object value, Encoder out) {
    out.sequence((Collection<?>) value);
  }

  @Override
  Object read(Decoder in, int slot) {
    int size = in.count();
    Collection<@Nullable Object> elements = in.bind(slot, create.apply(size));
    for (int i = 0; i < size; i++) {
      elements.add(in.value());
    }
    return finish.apply(elements);
  }

  @Override
  Value describe(Object value, Describer describer) {
    return new Value.Sequence(describer.elements((Collection<?>) value, false));
  }
}
