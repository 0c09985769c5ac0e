package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A hash table that keeps its real layout: the number of buckets, and the order within each. Its
 * copy iterates and grows as the original would. That order is the same in every JVM only if the
 * keys hash by content, so other keys are refused.
 *
 * <p>This serves {@code Hashtable}, {@code Properties}, and users' subclasses of hash tables.
 */
@SuppressWarnings({"JdkObsolete", "unchecked"}) // Users hold these; each gets back what it held.
final class HashLayoutShape extends Shape {
  private static final int MAX_KEY_DEPTH = 16;

  private final Class<?> type;
  private final Shapes shapes;

  HashLayoutShape(Class<?> type, Shapes shapes) {
    super("layout of " + type.getName(), Sharing.MUTABLE, false);
    this.type = type;
    this.shapes = shapes;
  }

  static boolean serves(Class<?> type) {
    return type == HashMap.class
        || type == HashSet.class
        || type == ConcurrentHashMap.class
        || type == Hashtable.class
        || type == Properties.class;
  }

  /** Returns the map that holds the buckets. */
  private static Map<Object, @Nullable Object> core(Object table) {
    return (Map<Object, @Nullable Object>)
        (table instanceof HashSet || table instanceof Properties
            ? Internals.get(table, "map", Map.class)
            : table);
  }

  private static String thresholdField(Map<?, ?> core) {
    return core instanceof ConcurrentHashMap ? "sizeCtl" : "threshold";
  }

  @Override
  void write(Object value, Encoder out) {
    Map<?, ?> core = core(value);
    Object[] buckets = (Object[]) Internals.get(core, "table");
    out.intValue(buckets == null ? 0 : buckets.length);
    out.value(Internals.get(core, thresholdField(core)));
    out.value(core instanceof ConcurrentHashMap ? null : Internals.get(core, "loadFactor"));
    out.intValue(core.size());
    for (Map.Entry<?, ?> entry : core.entrySet()) {
      out.part(entry.getKey(), "[key]");
      out.part(type == HashSet.class ? null : entry.getValue(), "[value]");
      if (out.mode() != Encoder.Mode.WITH_VIEWS) {
        check(entry.getKey(), core);
      }
    }
    if (type == Properties.class) {
      out.part(Internals.get(value, "defaults"), ".defaults");
    }
  }

  private void check(@Nullable Object key, Map<?, ?> core) {
    if (!core.containsKey(key)) {
      throw new UnsupportedValueException(
          "a set or map with a key that changed after it was put in, and can no longer be found"
              + " there; remove the key, change it, and put it back");
    } else if (core.size() > 1 && !hashesByContent(key, 0)) {
      throw new UnsupportedValueException(
          "a "
              + type.getSimpleName()
              + ", or a subclass of it, whose order may differ from JVM to JVM, since a key's hash"
              + " does. Use a plain HashMap or HashSet, or a linked or sorted one");
    }
  }

  private boolean hashesByContent(@Nullable Object key, int depth) {
    if (key == null
        || key instanceof String
        || key instanceof Integer
        || key instanceof Long
        || key instanceof Boolean) {
      return true;
    }
    Shape shape = shapes.ofClass(key).refine(key, shapes);
    if (shape.hashesByIdentity || depth > MAX_KEY_DEPTH) {
      return false;
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (shape instanceof SequenceShape && key instanceof List<?> list) {
      parts.addAll(list);
    } else if (shape instanceof RecordShape || shape instanceof ObjectShape) {
      parts.addAll(Fields.of(key.getClass()).valuesIn(key));
    } else {
      return shape instanceof AtomShape;
    }
    return parts.stream().allMatch(part -> hashesByContent(part, depth + 1));
  }

  @Override
  Object read(Decoder in, int slot) {
    int buckets = (Integer) requireNonNull(in.value());
    Object threshold = in.value();
    Object loadFactor = in.value();
    Object table = in.bind(slot, create());
    Map<Object, @Nullable Object> core = core(table);
    if (buckets > 0) {
      Internals.set(core, "table", Internals.newArrayFor(core, "table", buckets));
    }
    // It must not grow as it is refilled: merge and compute can leave a table past its threshold.
    Internals.set(core, thresholdField(core), Integer.MAX_VALUE);
    if (loadFactor != null) {
      Internals.set(core, "loadFactor", loadFactor);
    }
    List<@Nullable Object[]> entries = new ArrayList<>();
    for (int left = (Integer) requireNonNull(in.value()); left > 0; left--) {
      entries.add(new @Nullable Object[] {in.value(), in.value()});
    }
    if (type == Hashtable.class) {
      // It puts a new entry first in its bucket, where the others put it last.
      Collections.reverse(entries);
    }
    for (@Nullable Object[] entry : entries) {
      if (type == HashSet.class) {
        ((HashSet<@Nullable Object>) table).add(entry[0]);
      } else {
        core.put(entry[0], entry[1]);
      }
    }
    Internals.set(core, thresholdField(core), threshold);
    if (type == Properties.class) {
      Internals.set(table, "defaults", in.value());
    }
    in.doubt(
        "the order of a "
            + type.getSimpleName()
            + " cannot be kept; use a plain HashMap or HashSet, or a linked or sorted one");
    return table;
  }

  private Object create() {
    return switch (type.getSimpleName()) {
      case "HashMap" -> new HashMap<>();
      case "HashSet" -> new HashSet<>();
      case "Hashtable" -> new Hashtable<>();
      case "Properties" -> new Properties();
      default -> new ConcurrentHashMap<>();
    };
  }

  @Override
  Value describe(Object value, Describer describer) {
    return ViewShape.describeContent(value, describer);
  }
}
