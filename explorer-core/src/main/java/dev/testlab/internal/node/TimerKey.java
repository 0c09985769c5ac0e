package dev.testlab.internal.node;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Fields;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.table.Event;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes keys that are equal just if two timers have the same content. Canonical bytes tell more
 * apart: the kinds of list, set and map, the order of linked ones, and which objects are shared.
 */
public final class TimerKey {
  private final Codec codec;
  private final Definition definition;

  /** The objects around the one at hand, outermost first. */
  private final List<Object> enclosing = new ArrayList<>();

  private boolean hasMetCollection;

  private TimerKey(Codec codec, Definition definition) {
    this.codec = codec;
    this.definition = definition;
  }

  static Object of(byte[] value, Codec codec, Definition definition) {
    return value.length == 0
        ? ByteBuffer.wrap(value)
        : new TimerKey(codec, definition).key(codec.decode(value, null));
  }

  /** Tells whether a timer holds a list, set or map, and so may match one with other bytes. */
  public static boolean holdsCollection(Event timer, Codec codec, Definition definition) {
    TimerKey maker = new TimerKey(codec, definition);
    var unused = maker.key(codec.decode(timer.value, null));
    return maker.hasMetCollection;
  }

  private Object key(@Nullable Object value) {
    if (value == null) {
      return Optional.empty();
    } else if (value instanceof String || value instanceof Integer || value instanceof Enum<?>) {
      return value;
    }
    for (int depth = 0; depth < enclosing.size(); depth++) {
      if (enclosing.get(depth) == value) {
        return List.of("cycle", depth);
      }
    }
    enclosing.add(value);
    Object key = keyOfParts(value);
    enclosing.remove(enclosing.size() - 1);
    return key;
  }

  private Object keyOfParts(Object value) {
    Class<?> type = value.getClass();
    hasMetCollection |= value instanceof Collection<?> || value instanceof Map<?, ?>;
    if (definition.adapters().stream().anyMatch(adapter -> adapter.type().isInstance(value))) {
      return bytesOf(value);
    } else if (value instanceof List<?> list) {
      return List.of(List.class, inOrder(list));
    } else if (value instanceof Set<?> set) {
      return List.of(Set.class, inAnyOrder(set));
    } else if (value instanceof Map<?, ?> map) {
      return List.of(Map.class, inAnyOrder(map.entrySet()));
    } else if (value instanceof Object[] array) {
      return List.of(type, inOrder(Arrays.asList(array)));
    } else if (value instanceof Optional<?> optional) {
      return List.of(type, key(optional.orElse(null)));
    } else if (isPlain(type)) {
      return standsForItself(value) ? bytesOf(value) : List.of(type, inOrder(fieldsOf(value)));
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return List.of(Map.Entry.class, key(entry.getKey()), key(entry.getValue()));
    }
    return value instanceof Collection<?> queue ? List.of(type, inOrder(queue)) : bytesOf(value);
  }

  private List<Object> inOrder(Collection<?> elements) {
    return elements.stream().map(this::key).toList();
  }

  /** With counts, since elements that have no {@code equals} may have the same content. */
  private Map<Object, Integer> inAnyOrder(Collection<?> elements) {
    Map<Object, Integer> counts = new HashMap<>();
    elements.forEach(element -> counts.merge(key(element), 1, Integer::sum));
    return counts;
  }

  private static List<@Nullable Object> fieldsOf(Object value) {
    return Fields.of(value.getClass()).valuesIn(value);
  }

  /** Tells whether a class is the user's own, with no state that the JDK keeps for it. */
  private static boolean isPlain(Class<?> type) {
    Class<?> owner = type;
    while (owner.getClassLoader() != null
        && owner.getClassLoader() != ClassLoader.getPlatformClassLoader()) {
      owner = owner.getSuperclass();
    }
    return owner != type
        && !type.isArray()
        && !type.isHidden()
        && (owner == Object.class || owner == Record.class);
  }

  /** Two sentinels differ even if their fields do not. */
  private boolean standsForItself(Object value) {
    try {
      return codec.decode(codec.encode(value), null) == value;
    } catch (UnsupportedValueException e) {
      // It can be rebuilt only as part of a cycle, which no sentinel needs.
      return false;
    }
  }

  private ByteBuffer bytesOf(Object value) {
    return ByteBuffer.wrap(codec.encode(value));
  }
}
