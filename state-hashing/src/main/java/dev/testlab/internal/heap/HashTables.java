package dev.testlab.internal.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the hash table whose order a collection has, and tells what decides that order. */
@SuppressWarnings("JdkObsolete") // Users' code may have any of these.
public final class HashTables {
  private static final int MAX_KEY_DEPTH = 8;

  /** The fields by which the JDK's views and wrappers refer to what they show. */
  private static final List<String> LINKS = List.of("this$0", "map", "m", "c", "s", "entrySet");

  private static final ClassValue<Optional<Field>> LINK =
      new PerClass<>(type -> Optional.ofNullable(linkOf(type)));

  private static final ClassValue<Boolean> DECLARES_HASH_CODE =
      new PerClass<>(
          type -> !Set.of(Object.class, Enum.class).contains(Heap.declarerOf(type, "hashCode")));

  private HashTables() {}

  /**
   * Returns the table that {@code object} is, or is a view or wrapper of. Returns null for a
   * collection whose order is specified, and for any other object.
   */
  public static @Nullable Object behind(@Nullable Object object) {
    Object at = object;
    while (at != null
        && !(at instanceof List || at instanceof Queue || at instanceof LinkedHashMap)) {
      if (isTable(at)) {
        return at;
      }
      Field link = LINK.get(at.getClass()).orElse(null);
      at = link == null ? null : JdkAccess.get(link, at);
    }
    return null;
  }

  private static boolean isTable(Object object) {
    return object instanceof HashMap
        || object instanceof ConcurrentHashMap
        || object instanceof IdentityHashMap
        || object instanceof WeakHashMap
        || (object instanceof Hashtable && !(object instanceof Properties))
        || isImmutable(object);
  }

  /** Tells whether {@code Set.of}, {@code Map.of} or their like made this very object. */
  public static boolean isImmutable(Object object) {
    return switch (object.getClass().getName()) {
      case "java.util.ImmutableCollections$Set12",
          "java.util.ImmutableCollections$SetN",
          "java.util.ImmutableCollections$Map1",
          "java.util.ImmutableCollections$MapN" ->
          true;
      default -> false;
    };
  }

  private static @Nullable Field linkOf(Class<?> type) {
    if (HashSet.class.isAssignableFrom(type) || Properties.class.isAssignableFrom(type)) {
      return JdkAccess.field(
          Set.class.isAssignableFrom(type) ? HashSet.class : Properties.class, "map");
    } else if (!Heap.isJdk(type)
        || !(Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))) {
      return null;
    }
    for (String name : LINKS) {
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (field.getName().equals(name) && owner.getEnclosingClass() != null) {
            return JdkAccess.open(field);
          }
        }
      }
    }
    return null;
  }

  /** Returns a table's keys, in the order in which all its views give their elements. */
  public static @Nullable Object[] keys(Object table) {
    return (table instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table).toArray();
  }

  /**
   * Returns a number that grows when a {@code HashMap} gains or loses a key; 0 for other tables.
   */
  public static int changeCount(Object table) {
    return table instanceof HashMap
        ? (int) requireNonNull(JdkAccess.get(Counts.CHANGES, table))
        : 0;
  }

  /** Opened on first need. */
  private static final class Counts {
    static final Field CHANGES = JdkAccess.field(HashMap.class, "modCount");
  }

  /** Tells whether a JVM may give this table any order, and not only those of its buckets. */
  public static boolean hasAnyOrder(Object table, @Nullable Object[] keys) {
    if (isImmutable(table) || table instanceof IdentityHashMap) {
      return true;
    }
    for (Object key : keys) {
      if (hashesByIdentity(key) || RandomIds.isOne(key)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Tells whether {@code hashCode} may differ between JVMs. A class's own is taken to use every
   * field.
   */
  public static boolean hashesByIdentity(@Nullable Object key) {
    return hashesByIdentity(key, MAX_KEY_DEPTH);
  }

  private static boolean hashesByIdentity(@Nullable Object key, int depth) {
    if (key == null || key instanceof String || depth == 0) {
      return false;
    } else if (!declaresHashCode(key.getClass())) {
      return true;
    }
    for (Object part : Heap.isOpen(key.getClass()) ? Heap.contents(key) : List.of()) {
      // An own hashCode takes an array by content, where a record's does not.
      boolean isHashedByContent =
          part != null
              && part.getClass().isArray()
              && !(key instanceof Record || key instanceof Collection);
      if (isHashedByContent
          ? hashesByIdentity(Heap.contents(requireNonNull(part)), depth - 1)
          : hashesByIdentity(part, depth - 1)) {
        return true;
      }
    }
    return false;
  }

  public static boolean declaresHashCode(Class<?> type) {
    return DECLARES_HASH_CODE.get(type);
  }

  /** Returns a {@code Set.of} or {@code Map.of} with the content of {@code table}. */
  public static Object immutableCopy(Object table) {
    return table instanceof Map<?, ?> map ? Map.copyOf(map) : Set.of(keys(table));
  }

  /** Gives an immutable table the content of another one of the same size. */
  public static void overwrite(Object immutable, Object source) {
    for (Field field : Heap.fields(immutable.getClass())) {
      JdkAccess.set(field, immutable, JdkAccess.get(field, source));
    }
  }
}
