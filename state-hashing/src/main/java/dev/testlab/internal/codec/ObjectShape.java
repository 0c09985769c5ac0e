package dev.testlab.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * An ordinary object, copied field by field with no constructor run.
 *
 * <p>Its sharing matters unless its fields are final and it has its own {@code equals}: with the
 * inherited one, {@code list.contains} and {@code map.get} can tell two equal objects apart. For
 * the same reason an immutable object in a static final field, such as a sentinel, decodes to
 * itself.
 */
final class ObjectShape extends Shape {

  private final Class<?> type;
  private final Fields fields;
  private final List<ConstantShape> sentinels = new ArrayList<>();

  ObjectShape(Class<?> type, Constants constants, Shapes shapes) {
    super(
        type.getName(),
        hasFinalFields(type) && overrides(type, "equals", Object.class)
            ? Sharing.VALUE
            : Sharing.MUTABLE,
        !overrides(type, "hashCode"));
    this.type = type;
    this.fields = Fields.of(type);
    if (fields.size() == 0
        || (sharing == Sharing.MUTABLE && hasFinalFields(type) && holdsOnlyScalars(fields))) {
      for (ConstantShape sentinel : constants.sentinels(type, type)) {
        sentinels.add((ConstantShape) shapes.register(sentinel));
      }
    }
  }

  private static boolean hasFinalFields(Class<?> type) {
    return Fields.of(type).list().stream()
        .allMatch(field -> Modifier.isFinal(field.getModifiers()));
  }

  private static boolean holdsOnlyScalars(Fields fields) {
    return fields.list().stream()
        .map(Field::getType)
        .allMatch(type -> type.isPrimitive() || type.isEnum() || type == String.class);
  }

  private static boolean overrides(Class<?> type, String method, Class<?>... parameters) {
    try {
      return type.getMethod(method, parameters).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("every class has " + method, e);
    }
  }

  @Override
  Shape refine(Object value, Shapes shapes) {
    for (int i = 0; i < sentinels.size(); i++) {
      if (sentinels.get(i).constant == value) {
        return sentinels.get(i);
      }
    }
    return this;
  }

  @Override
  void write(Object value, Encoder out) {
    fields.write(value, out);
  }

  @Override
  Object read(Decoder in, int slot) {
    Object object = in.bind(slot, Blanks.of(type));
    fields.read(object, in);
    return object;
  }

  @Override
  Value describe(Object value, Describer describer) {
    return new Value.Struct(
        type.isAnonymousClass() ? "(anonymous)" : type.getSimpleName(),
        fields.describe(value, describer));
  }
}
