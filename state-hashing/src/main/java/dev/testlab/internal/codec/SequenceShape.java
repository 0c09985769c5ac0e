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
  private final @Nullable UnaryOperator<List<@Nullable Object>> finish;

  SequenceShape(Class<?> type, IntFunction<Collection<@Nullable Object>> create) {
    this(type.getName(), Sharing.MUTABLE, create, null);
  }

  private SequenceShape(
      String name,
      Sharing sharing,
      IntFunction<Collection<@Nullable Object>> create,
      @Nullable UnaryOperator<List<@Nullable Object>> finish) {
    super(name, sharing, false);
    this.create = create;
    this.finish = finish;
  }

  /** For a list that {@code finish} makes from a mutable one with the same elements. */
  static Shape immutable(String name, UnaryOperator<List<@Nullable Object>> finish) {
    return new SequenceShape(name, Sharing.VALUE, ArrayList::new, finish);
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
    return finish == null ? elements : finish.apply((List<@Nullable Object>) elements);
  }

  @Override
  Value describe(Object value, Describer describer) {
    return new Value.Sequence(describer.elements((Collection<?>) value, false));
  }
}
