package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@code Set.of} and {@code Map.of}, whose order changes from JVM to JVM but never
 * within one. These can be turned around for one thread, so that running a handler twice shows
 * whether it depends on that order.
 */
public final class UnspecifiedOrder {
  private static final ThreadLocal<Boolean> REVERSED = ThreadLocal.withInitial(() -> false);

  /** Spares models that have no such set the cost of the thread-local. */
  private static volatile boolean inUse;

  /** Marks the stand-ins. */
  interface Marker {}

  private UnspecifiedOrder() {}

  /** Wraps a set that never changes. */
  public static <E extends @Nullable Object> Set<E> of(Set<E> set) {
    noteUse();
    return new TurnableSet<>(set);
  }

  /** Wraps a map that never changes. */
  public static <K extends @Nullable Object, V extends @Nullable Object> Map<K, V> of(
      Map<K, V> map) {
    noteUse();
    return new TurnableMap<>(Collections.unmodifiableMap(map));
  }

  /**
   * Returns a stand-in if {@code value} came from {@code Set.of} or {@code Map.of}, or else the
   * value.
   */
  public static @Nullable Object standInFor(@Nullable Object value) {
    if (value == null
        || !value.getClass().getName().startsWith("java.util.ImmutableCollections$")) {
      return value;
    }
    return value instanceof Set<?> set ? of(set) : value instanceof Map<?, ?> map ? of(map) : value;
  }

  /** Sets the direction in which this thread iterates the stand-ins. */
  public static void reverse(boolean reversed) {
    if (inUse) {
      REVERSED.set(reversed);
    }
  }

  private static void noteUse() {
    if (!inUse) {
      inUse = true;
    }
  }

  private static <E extends @Nullable Object> Iterator<E> iterate(Set<E> set) {
    List<E> elements = new ArrayList<>(set);
    if (REVERSED.get()) {
      Collections.reverse(elements);
    }
    return Collections.unmodifiableList(elements).iterator();
  }

  private static final class TurnableSet<E extends @Nullable Object> extends AbstractSet<E>
      implements Marker {
    private final Set<E> set;

    TurnableSet(Set<E> set) {
      this.set = set;
    }

    @Override
    public Iterator<E> iterator() {
      return iterate(set);
    }

    @Override
    public boolean contains(Object element) {
      return set.contains(requireNonNull(element));
    }

    @Override
    public int size() {
      return set.size();
    }

    // Like the originals, refuse these even where they would change nothing.
    @Override
    public boolean remove(Object element) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void clear() {
      throw new UnsupportedOperationException();
    }
  }

  private static final class TurnableMap<K extends @Nullable Object, V extends @Nullable Object>
      extends AbstractMap<K, V> implements Marker {
    private final Map<K, V> map;

    TurnableMap(Map<K, V> map) {
      this.map = map;
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
      return new TurnableSet<>(
          new LinkedHashSet<>(map.entrySet().stream().map(SimpleImmutableEntry::new).toList()));
    }

    @Override
    public Set<K> keySet() {
      return new TurnableSet<>(map.keySet());
    }

    @Override
    public @Nullable V get(Object key) {
      return map.get(requireNonNull(key));
    }

    @Override
    public boolean containsKey(Object key) {
      return map.containsKey(requireNonNull(key));
    }

    @Override
    public int size() {
      return map.size();
    }

    @Override
    public V remove(Object key) {
      throw new UnsupportedOperationException();
    }
  }
}
