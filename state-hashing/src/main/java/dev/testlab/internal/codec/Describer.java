package dev.testlab.internal.codec;

import dev.testlab.internal.heap.Heap;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one object graph into a {@link Value}. */
final class Describer {

  private final Shapes shapes;
  private final Secrets secrets;
  private final Set<Object> enclosing = Heap.identitySet();

  private final Set<Object> pinned = Heap.identitySet();

  Describer(Shapes shapes, Secrets secrets) {
    this.shapes = shapes;
    this.secrets = secrets;
  }

  Value field(Field field, @Nullable Object value) {
    if (!secrets.isSecret.test(field)) {
      return value(value);
    }
    secrets.remember(value);
    return Secrets.HIDDEN;
  }

  Value value(@Nullable Object value) {
    if (value == null
        || value instanceof Boolean
        || value instanceof Integer
        || value instanceof Long) {
      return new Value.Literal(String.valueOf(value));
    }
    if (value instanceof String text) {
      return new Value.Text(text);
    }
    if ((pinned.contains(value) || shapes.shared.nameOf(value) != null) && !isDescribable(value)) {
      return new Value.Symbol("(constant)");
    }
    if (!enclosing.add(value)) {
      return new Value.Symbol("(cycle)");
    }
    Value description = shapes.ofClass(value).refine(value, shapes).describe(value, this);
    enclosing.remove(value);
    return shapes.fullNames.apply(description, value);
  }

  private boolean isDescribable(Object constant) {
    return new Codec(shapes).mutablePartsOf(constant).isPresent();
  }

  Map<String, Value> fieldsOfRoot(Owned part) {
    enclosing.add(part.owner());
    pinned.addAll(part.pinned());
    return part.fields().describe(part.owner(), this);
  }

  List<Value> elements(Collection<?> elements, boolean sort) {
    List<Value> values = new ArrayList<>();
    for (Object element : elements) {
      values.add(value(element));
    }
    if (sort) {
      values.sort(Value.ORDER);
    }
    return values;
  }

  Value table(Map<?, ?> map, boolean sort) {
    List<Map.Entry<Value, Value>> entries = new ArrayList<>();
    map.forEach((key, value) -> entries.add(Map.entry(value(key), value(value))));
    if (sort) {
      entries.sort(
          Map.Entry.<Value, Value>comparingByKey(Value.ORDER)
              .thenComparing(Map.Entry.comparingByValue(Value.ORDER)));
    }
    return new Value.Table(entries);
  }
}
