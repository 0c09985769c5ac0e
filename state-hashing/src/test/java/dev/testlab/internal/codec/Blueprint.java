package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The content of an object graph, with a true {@code equals}, from which equal graphs are built by
 * different histories.
 */
sealed interface Blueprint {
  enum Colour {
    RED,
    GREEN
  }

  record Pair(Object left, Object right) {}

  /** Has neither equals nor hashCode. */
  final class Box {
    private Object content;
    private transient Object spare;
  }

  /** {@code history} varies the order of insertion and the capacity of tables. */
  Object build(Random history);

  record Leaf(Object value) implements Blueprint {
    @Override
    public Object build(Random history) {
      return value instanceof String text ? new String(text.toCharArray()) : value;
    }
  }

  record Ordered(int kind, List<Blueprint> parts) implements Blueprint {
    static final int KINDS = 4;

    @Override
    @SuppressWarnings("JdkObsolete")
    public Object build(Random history) {
      List<Object> built = new ArrayList<>(history.nextInt(64));
      parts.forEach(part -> built.add(part.build(history)));
      return switch (kind) {
        case 0 -> built;
        case 1 -> new Vector<>(built);
        case 2 -> built.toArray();
        default -> built.contains(null) ? built.stream().toList() : List.copyOf(built);
      };
    }
  }

  record Two(boolean isRecord, Blueprint left, Blueprint right) implements Blueprint {
    @Override
    public Object build(Random history) {
      if (isRecord) {
        return new Pair(left.build(history), right.build(history));
      }
      Box box = new Box();
      box.content = left.build(history);
      box.spare = right.build(history);
      return box;
    }
  }

  record Unordered(Set<Blueprint> parts) implements Blueprint {
    @Override
    public Object build(Random history) {
      Set<Object> set = new HashSet<>(1 + history.nextInt(200));
      // In a box, since an ArrayList and a Vector may be equal to Java and are not to the codec.
      shuffled(parts, history).forEach(part -> set.add(key(part, history)));
      return set;
    }
  }

  record Keyed(Map<Blueprint, Blueprint> entries) implements Blueprint {
    @Override
    public Object build(Random history) {
      Map<Object, Object> map = new HashMap<>(1 + history.nextInt(200));
      shuffled(entries.keySet(), history)
          .forEach(part -> map.put(key(part, history), entries.get(part).build(history)));
      return map;
    }
  }

  private static Object key(Blueprint part, Random history) {
    return part instanceof Leaf ? part.build(history) : new AtomicReference<>(part.build(history));
  }

  private static List<Blueprint> shuffled(Set<Blueprint> parts, Random history) {
    List<Blueprint> order = new ArrayList<>(parts);
    Collections.shuffle(order, history);
    return order;
  }

  /** Reads a graph back without the codec's help. */
  static Blueprint of(Object object) {
    if (object instanceof AtomicReference<?> key) {
      return of(key.get());
    } else if (object instanceof Pair pair) {
      return new Two(true, of(pair.left()), of(pair.right()));
    } else if (object instanceof Box box) {
      return new Two(false, of(box.content), of(box.spare));
    } else if (object instanceof Object[] array) {
      return new Ordered(2, Stream.of(array).map(Blueprint::of).toList());
    } else if (object instanceof List<?> list) {
      return new Ordered(
          list instanceof ArrayList ? 0 : list instanceof Vector ? 1 : 3,
          list.stream().map(Blueprint::of).toList());
    } else if (object instanceof HashSet<?> set) {
      return new Unordered(set.stream().map(Blueprint::of).collect(Collectors.toSet()));
    } else if (object instanceof HashMap<?, ?> map) {
      return new Keyed(
          map.entrySet().stream()
              .collect(
                  Collectors.toMap(entry -> of(entry.getKey()), entry -> of(entry.getValue()))));
    }
    return new Leaf(object);
  }
}
