package dev.testlab.internal.codec;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.PerClass;
import java.time.ZoneId;
import java.time.chrono.ChronoLocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Names the compiled pattern inside a {@code DateTimeFormatter}. It never changes and no user can
 * see its identity, so the first one of each structure stands for all. Its {@code toString} will
 * not do as the name, since that leaves out texts and defaults.
 */
final class DateTimeLayouts {
  /** Left out are caches, and the builder that an inner class was made by. */
  private static final ClassValue<Fields> STRUCTURE =
      new PerClass<>(
          type ->
              Fields.forced(type)
                  .where(
                      field -> !field.getName().matches("cached.*|numberPrinterParser|this\\$.*")));

  private final Map<Object, Shape> representatives = new ConcurrentHashMap<>();

  Shape shapeOf(Object layout, Shapes shapes) {
    Shape known = representatives.get(layout);
    if (known != null) {
      return known;
    }
    ConstantShape shape =
        (ConstantShape)
            shapes.register(new ConstantShape(structureOf(layout), layout.toString(), layout));
    representatives.putIfAbsent(shape.constant, shape);
    return shape;
  }

  private static String structureOf(@Nullable Object part) {
    if (part == null) {
      return "null";
    } else if (part instanceof Object[] array) {
      return structureOf(Arrays.asList(array));
    } else if (part instanceof Map<?, ?> map) {
      return structureOf(map.entrySet());
    } else if (part instanceof Map.Entry<?, ?> entry) {
      return structureOf(Arrays.asList(entry.getKey(), entry.getValue()));
    } else if (part instanceof Collection<?> elements) {
      List<String> texts = new ArrayList<>();
      elements.forEach(element -> texts.add(structureOf(element)));
      if (part instanceof Set) {
        texts.sort(null);
      }
      return texts.toString();
    }
    Class<?> type = part.getClass();
    if (part instanceof Enum<?> constant) {
      return constant.getDeclaringClass().getName() + "#" + constant.name();
    } else if (!Heap.isJdk(type)) {
      throw Refusals.unusual(DateTimeFormatter.class, "is built on a " + type.getName());
    } else if (!type.getName().startsWith("java.time.")
        || part instanceof TemporalField
        || part instanceof ChronoLocalDate
        || part instanceof ZoneId) {
      String text = part.toString();
      return type.getName() + " " + text.length() + " " + text;
    }
    return (type.isHidden() ? "lambda of " + type.getNestHost().getName() : type.getName())
        + structureOf(STRUCTURE.get(type).valuesIn(part));
  }
}
