package dev.testlab.internal.codec;

import dev.testlab.internal.heap.HashTables;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * A view of part of a collection, or a JDK collection that cannot be rebuilt. Where values are only
 * compared, its elements stand for it: a property that reads a map's keys does not see its values.
 */
final class ViewShape extends Shape {
  private final @Nullable Shape copier;

  /** For a class that can only be compared. */
  ViewShape(Class<?> type) {
    super("view " + type.getName(), Sharing.VALUE, true);
    this.copier = null;
  }

  /** For a view that {@code copier} copies together with what backs it. */
  ViewShape(Shape copier) {
    super(copier.name, copier.sharing, copier.hashesByIdentity);
    this.copier = copier;
  }

  @Override
  void write(Object value, Encoder out) {
    if (out.mode() == Encoder.Mode.WITH_VIEWS) {
      out.bytes.text(value.getClass().getName());
      Object table = HashTables.behind(value);
      if (table != null && HashTables.hasAnyOrder(table, HashTables.keys(table))) {
        var unused = out.table(elements(value).toArray(), null, true);
      } else {
        out.sequence(elements(value));
      }
    } else if (copier != null) {
      copier.write(value, out);
    } else {
      throw Refusals.view(value.getClass());
    }
  }

  @Override
  Object read(Decoder in, int slot) {
    if (copier == null) {
      throw new IllegalStateException("a " + name + " was written only to be compared");
    }
    return copier.read(in, slot);
  }

  @Override
  Value describe(Object value, Describer describer) {
    return describeContent(value, describer);
  }

  /** Describes a collection, a map or an entry by what it holds. */
  static Value describeContent(Object value, Describer describer) {
    if (value instanceof Map<?, ?> map) {
      return describer.table(map, true);
    }
    Collection<?> elements = elements(value);
    boolean isOrdered =
        elements instanceof List
            || elements instanceof Queue
            || (!(elements instanceof Set)
                && elements.spliterator().hasCharacteristics(Spliterator.ORDERED));
    return new Value.Sequence(describer.elements(elements, !isOrdered));
  }

  private static Collection<?> elements(Object value) {
    if (value instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    }
    return value instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) value;
  }
}
