package dev.testlab.internal.hooks;

import dev.testlab.internal.heap.Buckets;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Enumeration;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Every way to go through a collection. A hash table stays the JDK's own object, however it was
 * made; only what reads it gets the order that the scope decides.
 */
@SuppressWarnings("JdkObsolete") // Users' code may have any of these.
public final class Iteration {
  private static final Set<String> METHODS =
      Set.of(
          "iterator",
          "spliterator",
          "forEach",
          "stream",
          "toArray",
          "keySet",
          "entrySet",
          "values",
          "addAll",
          "putAll",
          "removeIf",
          "replaceAll");

  /** An override is rewritten itself, and must not be passed over. */
  private static final ClassValue<Boolean> OVERRIDES =
      new PerClass<>(
          type -> {
            for (Class<?> owner = type; !Heap.isJdk(owner); owner = owner.getSuperclass()) {
              for (Method method : owner.getDeclaredMethods()) {
                if (METHODS.contains(method.getName())) {
                  return true;
                }
              }
            }
            return false;
          });

  private Iteration() {}

  /** Returns null if the collection's own order is the one. */
  private static <E> @Nullable OrderedIterator<E> ordered(Iterable<E> source) {
    Object table = source instanceof List ? null : HashTables.behind(source);
    return table == null || OVERRIDES.get(source.getClass()) ? null : ordered(source, table);
  }

  private static <E> @Nullable OrderedIterator<E> ordered(Iterable<E> source, Object table) {
    Scope scope = Scopes.swap(null);
    try {
      Object[] keys = HashTables.keys(table);
      if (scope == null || keys.length < 2) {
        return null;
      }
      int[] order = scope.order(table, keys);
      if (order == null) {
        return null;
      }
      Scopes.varying();
      return new OrderedIterator<>((Collection<E>) source, table, keys, order);
    } finally {
      Scopes.swap(scope);
    }
  }

  public static <E> Iterator<E> iterator(Iterable<E> source) {
    Iterator<E> ordered = ordered(source);
    return ordered != null ? ordered : source.iterator();
  }

  public static <E> Spliterator<E> spliterator(Iterable<E> source) {
    OrderedIterator<E> ordered = ordered(source);
    return ordered != null ? ordered.spliterator() : source.spliterator();
  }

  public static <E> Stream<E> stream(Collection<E> source) {
    OrderedIterator<E> ordered = ordered(source);
    return ordered != null ? StreamSupport.stream(ordered.spliterator(), false) : source.stream();
  }

  @SuppressWarnings("unchecked") // The guard has the interface of the stream.
  public static <E> Stream<E> parallelStream(Collection<E> source) {
    return (Stream<E>) ParallelStreams.guarded(stream(source).parallel());
  }

  public static <E> void forEach(Iterable<E> source, Consumer<? super E> action) {
    OrderedIterator<E> ordered = ordered(source);
    if (ordered == null) {
      source.forEach(action);
    } else {
      ordered.forEachRemaining(action);
      ordered.requireUnchanged();
    }
  }

  public static <K, V> void forEach(Map<K, V> source, BiConsumer<? super K, ? super V> action) {
    OrderedIterator<Map.Entry<K, V>> ordered = entries(source);
    if (ordered == null) {
      source.forEach(action);
    } else {
      ordered.forEachRemaining(entry -> action.accept(entry.getKey(), entry.getValue()));
      ordered.requireUnchanged();
    }
  }

  private static <K, V> @Nullable OrderedIterator<Map.Entry<K, V>> entries(Map<K, V> source) {
    Object table = HashTables.behind(source);
    return table == null || OVERRIDES.get(source.getClass())
        ? null
        : ordered(source.entrySet(), table);
  }

  public static <K, V> void replaceAll(
      Map<K, V> source, BiFunction<? super K, ? super V, ? extends V> change) {
    OrderedIterator<Map.Entry<K, V>> ordered = entries(source);
    if (ordered == null) {
      source.replaceAll(change);
    } else {
      ordered.forEachRemaining(
          entry -> entry.setValue(change.apply(entry.getKey(), entry.getValue())));
    }
  }

  public static <E> boolean removeIf(Collection<E> source, Predicate<? super E> test) {
    Iterator<E> ordered = ordered(source);
    if (ordered == null) {
      return source.removeIf(test);
    }
    // An immutable collection throws even if nothing is to be removed.
    boolean hasRemoved = source.removeIf(element -> false);
    while (ordered.hasNext()) {
      if (test.test(ordered.next())) {
        ordered.remove();
        hasRemoved = true;
      }
    }
    return hasRemoved;
  }

  public static Object[] toArray(Collection<?> source) {
    return inOrder(source).toArray();
  }

  public static <T> T[] toArray(Collection<?> source, T[] array) {
    return inOrder(source).toArray(array);
  }

  public static <T> T[] toArray(Collection<?> source, IntFunction<T[]> create) {
    return inOrder(source).toArray(create);
  }

  public static <K> Enumeration<K> keys(Hashtable<K, ?> source) {
    return Collections.enumeration(inOrder(source.keySet()));
  }

  public static <K> Enumeration<K> keys(ConcurrentHashMap<K, ?> source) {
    return Collections.enumeration(inOrder(source.keySet()));
  }

  public static <V> Enumeration<V> elements(Hashtable<?, V> source) {
    return Collections.enumeration(inOrder(source.values()));
  }

  public static <V> Enumeration<V> elements(ConcurrentHashMap<?, V> source) {
    return Collections.enumeration(inOrder(source.values()));
  }

  public static <E> boolean addAll(Collection<E> target, Collection<? extends E> source) {
    if (source instanceof List
        || target instanceof SortedSet
        || target instanceof EnumSet
        || OVERRIDES.get(target.getClass())) {
      return target.addAll(source);
    }
    return target.addAll(HashTables.behind(target) != null ? forHashing(source) : inOrder(source));
  }

  public static <K, V> void putAll(Map<K, V> target, Map<? extends K, ? extends V> source) {
    if (target instanceof SortedMap
        || target instanceof EnumMap
        || OVERRIDES.get(target.getClass())) {
      target.putAll(source);
    } else {
      target.putAll(HashTables.behind(target) != null ? forHashing(source) : inOrder(source));
    }
  }

  // The rest stand in for the arguments of the JDK's methods that go through a collection once.

  public static <E> Iterable<E> inOrder(Iterable<E> source) {
    return source instanceof Collection<E> collection ? inOrder(collection) : source;
  }

  public static <E> Collection<E> inOrder(Collection<E> source) {
    Iterator<E> ordered = ordered(source);
    if (ordered == null) {
      return source;
    }
    List<E> elements = new ArrayList<>();
    ordered.forEachRemaining(elements::add);
    return elements;
  }

  public static <K, V> Map<K, V> inOrder(Map<K, V> source) {
    Iterator<Map.Entry<K, V>> ordered = entries(source);
    if (ordered == null) {
      return source;
    }
    Map<K, V> entries = new LinkedHashMap<>();
    ordered.forEachRemaining(entry -> entries.put(entry.getKey(), entry.getValue()));
    return entries;
  }

  public static <E> Collection<E> forHashing(Collection<E> source) {
    return mayDecideBuckets(source) ? inOrder(source) : source;
  }

  public static <K, V> Map<K, V> forHashing(Map<K, V> source) {
    return mayDecideBuckets(source) ? inOrder(source) : source;
  }

  /** Filling one hash table from another hands its order on only among keys of one bucket. */
  private static boolean mayDecideBuckets(Object source) {
    Object table = source instanceof List ? null : HashTables.behind(source);
    Scope scope = table == null ? null : Scopes.current();
    if (table == null || scope == null || !scope.keepsLayout()) {
      return false;
    }
    Object[] keys = HashTables.keys(table);
    return (source instanceof Set || source instanceof Map)
        ? HashTables.isImmutable(table)
            && Arrays.stream(keys).noneMatch(HashTables::hashesByIdentity)
            && new Buckets(Buckets.leastCapacity(keys.length + 1), 1).hasCollision(keys)
        : HashTables.hasAnyOrder(table, keys);
  }
}
