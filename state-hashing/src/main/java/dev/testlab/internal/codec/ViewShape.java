package dev.testlab.internal.codec;

import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** A JDK collection that cannot be rebuilt, such as a map's key set. It can only be compared. */
final class ViewShape extends Shape {
  private final Class<?> type;

  ViewShape(Class<?> type) {
    super("view " + type.getName(), Sharing.VALUE, true);
    this.type = type;
  }

  @Override
  void write(Object value, Encoder out) {
    if (out.mode() != Encoder.Mode.WITH_VIEWS) {
      throw Refusals.view(type);
    }
    out.sequence(elements(value));
  }

  @Override
  Object read(Decoder in, int slot) {
    throw Refusals.view(type);
  }

  @Override
  Value describe(Object value, Describer describer) {
    return value instanceof Map<?, ?> map
        ? describer.table(map, true)
        : new Value.Sequence(describer.elements(elements(value), value instanceof Set));
  }

  private static Collection<?> elements(Object value) {
    if (value instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    }
    return value instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) value;
  }
}
