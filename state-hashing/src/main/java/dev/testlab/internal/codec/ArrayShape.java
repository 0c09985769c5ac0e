package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** An array of anything. */
final class ArrayShape extends Shape {
  /** Arrays of bytes can be megabytes long, so their elements share these. */
  private static final Value[] BYTES = new Value[256];

  static {
    for (int i = 0; i < BYTES.length; i++) {
      BYTES[i] = new Value.Literal(Byte.toString((byte) i));
    }
  }

  private final Class<?> componentType;

  ArrayShape(Class<?> type) {
    super(type.getName(), Sharing.MUTABLE, true);
    this.componentType = type.getComponentType();
  }

  @Override
  void write(Object value, Encoder out) {
    if (value instanceof byte[] bytes) {
      out.bytes.number(bytes.length);
      out.bytes.raw(bytes);
    } else {
      out.sequence(elements(value));
    }
  }

  @Override
  Object read(Decoder in, int slot) {
    int length = in.count();
    if (componentType == byte.class) {
      return in.bind(slot, in.raw(length));
    }
    Object array = in.bind(slot, Array.newInstance(componentType, length));
    for (int i = 0; i < length; i++) {
      Array.set(array, i, in.value());
    }
    return array;
  }

  @Override
  Value describe(Object value, Describer describer) {
    if (!(value instanceof byte[] bytes)) {
      return new Value.Sequence(describer.elements(elements(value), false));
    }
    Value[] values = new Value[bytes.length];
    Arrays.setAll(values, i -> BYTES[bytes[i] & 0xFF]);
    return new Value.Sequence(Arrays.asList(values));
  }

  private static List<?> elements(Object array) {
    if (array instanceof Object[] objects) {
      return Arrays.asList(objects);
    }
    Object[] boxes = new Object[Array.getLength(array)];
    for (int i = 0; i < boxes.length; i++) {
      boxes[i] = Array.get(array, i);
    }
    return Arrays.asList(boxes);
  }
}
