package dev.testlab.live;

import dev.testlab.Address;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;

/** Copies a message as serialising it would. Nothing else is ever copied by the oracle. */
final class Wire {
  private Wire() {}

  static Object copy(Object value) {
    if (value instanceof Enum<?> || value instanceof Address<?>) {
      return value;
    } else if (value instanceof String text) {
      return new String(text.toCharArray());
    } else if (value instanceof Integer number) {
      // A new box, unless it is small enough for the JDK's cache.
      return Integer.valueOf(number.toString());
    } else if (value instanceof ArrayList<?> list) {
      return new ArrayList<>(list.stream().map(Wire::copy).toList());
    } else if (value instanceof Record) {
      return copyRecord(value);
    }
    throw new AssertionError("the wire cannot carry " + value);
  }

  private static Object copyRecord(Object value) {
    try {
      RecordComponent[] components = value.getClass().getRecordComponents();
      Object[] copies = new Object[components.length];
      for (int i = 0; i < copies.length; i++) {
        Field field = value.getClass().getDeclaredField(components[i].getName());
        field.setAccessible(true);
        copies[i] = copy(field.get(value));
      }
      Constructor<?> canonical = value.getClass().getDeclaredConstructors()[0];
      canonical.setAccessible(true);
      return canonical.newInstance(copies);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot copy " + value, e);
    }
  }
}
