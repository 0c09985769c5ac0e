package dev.testlab.internal.codec;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.heap.Heap;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
    if (fields.size() == 0 || (sharing == Sharing.MUTABLE && isImmutable(type, new HashSet<>()))) {
      for (ConstantShape sentinel : constants.sentinels(type, type)) {
        sentinels.add((ConstantShape) shapes.register(sentinel));
      }
    }
  }

  private static boolean hasFinalFields(Class<?> type) {
    return Fields.of(type).list().stream()
        .allMatch(field -> Modifier.isFinal(field.getModifiers()));
  }

  private static boolean isImmutable(Class<?> type, Set<Class<?>> met) {
    if (type.isPrimitive() || type.isEnum() || !met.add(type)) {
      return true;
    }
    if (Heap.isJdk(type) || type.isArray() || Modifier.isAbstract(type.getModifiers())) {
      return type.getName()
          .matches(
              "java\\.(lang\\.(String|Boolean|Byte|Short|Character|Integer|Long|Float|Double)|math\\.Big\\w+|time\\.\\w+|util\\.(UUID|Currency))");
    }
    return hasFinalFields(type)
        && Fields.of(type).list().stream().allMatch(field -> isImmutable(field.getType(), met));
  }

  static boolean overrides(Class<?> type, String method, Class<?>... parameters) {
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
    return new Value.Struct(FullNames.labelOf(type), fields.describe(value, describer));
  }
}
