package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Shape.Sharing;
import dev.testlab.internal.codec.TableShape.Order;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The JDK's sets, maps and heaps. */
@SuppressWarnings("unchecked") // A table gets back the comparator or key class that it saved.
final class JdkTables {
  private JdkTables() {}

  static @Nullable Shape of(Object table) {
    Class<?> type = table.getClass();
    String name = type.getName();
    return switch (name) {
      case "java.util.HashSet" -> plain(name, Order.IGNORED, HashSet::new);
      case "java.util.HashMap" -> plain(name, Order.IGNORED, HashMap::new);
      case "java.util.concurrent.ConcurrentHashMap" ->
          plain(name, Order.IGNORED, ConcurrentHashMap::new);
      case "java.util.concurrent.ConcurrentHashMap$KeySetView" ->
          configured(
              name,
              Order.IGNORED,
              JdkTables::requireOwnKeySet,
              setting -> ConcurrentHashMap.newKeySet());
      case "java.util.concurrent.CopyOnWriteArraySet" ->
          plain(name, Order.KEPT, CopyOnWriteArraySet::new);
      case "java.util.LinkedHashSet" -> plain(name, Order.LINKED, LinkedHashSet::new);
      case "java.util.LinkedHashMap" ->
          configured(
              name,
              Order.LINKED,
              JdkTables::hasAccessOrder,
              setting -> new LinkedHashMap<>(16, 0.75f, Boolean.TRUE.equals(setting)));
      case "java.util.TreeSet" -> sorted(name, JdkTables::comparatorOfWholeTreeSet, TreeSet::new);
      case "java.util.TreeMap" ->
          sorted(name, map -> ((SortedMap<?, ?>) map).comparator(), TreeMap::new);
      case "java.util.concurrent.ConcurrentSkipListMap" ->
          sorted(name, map -> ((SortedMap<?, ?>) map).comparator(), ConcurrentSkipListMap::new);
      // The layout of a heap decides which of two equal priorities comes out first, so it is state.
      case "java.util.PriorityQueue" ->
          sorted(name, heap -> ((PriorityQueue<?>) heap).comparator(), PriorityQueue::new);
      case "java.util.RegularEnumSet", "java.util.JumboEnumSet" ->
          configured(
              "java.util.EnumSet",
              Order.KEPT,
              set -> enumOf(set, (Set<?>) set),
              JdkTables::newEnumSet);
      case "java.util.EnumMap" ->
          configured(
              name,
              Order.KEPT,
              map -> enumOf(map, ((Map<?, ?>) map).keySet()),
              JdkTables::newEnumMap);
      case "java.util.ImmutableCollections$Set12", "java.util.ImmutableCollections$SetN" ->
          immutableSet();
      // Unlike those, these four may be asked about null.
      case "java.util.Collections$EmptySet", "java.util.Collections$EmptyMap" ->
          new ConstantShape(name, "{}", table);
      case "java.util.Collections$SingletonSet" ->
          new WrapperShape<>(
              type,
              Sharing.VALUE,
              set -> ((Set<?>) set).stream().toList(),
              saved -> Collections.singleton(((List<?>) requireNonNull(saved)).get(0)));
      case "java.util.Collections$SingletonMap" ->
          new WrapperShape<>(
              type,
              Sharing.VALUE,
              map ->
                  new AbstractMap.SimpleImmutableEntry<>(
                      ((Map<?, ?>) map).entrySet().iterator().next()),
              JdkTables::singletonMap);
      case "java.util.ImmutableCollections$Map1", "java.util.ImmutableCollections$MapN" ->
          immutableMap();
      default -> null;
    };
  }

  private static Shape plain(String name, Order order, Supplier<Object> creator) {
    return new TableShape(name, Sharing.MUTABLE, order, table -> null, unused -> creator.get());
  }

  private static Shape configured(
      String name,
      Order order,
      Function<Object, @Nullable Object> setting,
      Function<@Nullable Object, Object> create) {
    return new TableShape(name, Sharing.MUTABLE, order, setting, create);
  }

  private static Shape sorted(
      String name,
      Function<Object, @Nullable Object> comparator,
      Function<@Nullable Comparator<Object>, Object> create) {
    return configured(
        name, Order.KEPT, comparator, saved -> create.apply((Comparator<Object>) saved));
  }

  private static Object singletonMap(@Nullable Object saved) {
    Map.Entry<?, ?> entry = (Map.Entry<?, ?>) requireNonNull(saved);
    return Collections.singletonMap(entry.getKey(), entry.getValue());
  }

  private static Shape immutableSet() {
    return new TableShape(
        "immutable set",
        Sharing.VALUE,
        Order.IGNORED,
        table -> null,
        unused -> new LinkedHashSet<>());
  }

  private static Shape immutableMap() {
    return new TableShape(
        "immutable map",
        Sharing.VALUE,
        Order.IGNORED,
        table -> null,
        unused -> new LinkedHashMap<>());
  }

  /** There is no getter, but a clone keeps the setting and can be tried out. */
  private static Boolean hasAccessOrder(Object map) {
    Map<Object, Object> probe = (Map<Object, Object>) ((LinkedHashMap<?, ?>) map).clone();
    probe.clear();
    for (String key : List.of("touched", "other", "touched")) {
      probe.put(key, key);
    }
    return probe.keySet().iterator().next().equals("other");
  }

  /**
   * {@code headSet} and its like return a TreeSet too; only the spliterator gives such a view away.
   */
  private static @Nullable Object comparatorOfWholeTreeSet(Object set) {
    TreeSet<?> tree = (TreeSet<?>) set;
    if (tree.spliterator().getClass() != new TreeSet<>().spliterator().getClass()) {
      throw Refusals.view(TreeSet.class);
    }
    return tree.comparator();
  }

  private static @Nullable Object requireOwnKeySet(Object set) {
    if (!Boolean.TRUE.equals(((ConcurrentHashMap.KeySetView<?, ?>) set).getMappedValue())) {
      throw Refusals.view(set.getClass());
    }
    return null;
  }

  /** An empty enum set or map tells its enum only to serialization. */
  private static Class<?> enumOf(Object table, Set<?> keys) {
    if (!keys.isEmpty()) {
      return ((Enum<?>) keys.iterator().next()).getDeclaringClass();
    }
    List<Class<?>> enums = new ArrayList<>();
    try (ObjectOutputStream stream =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          @Override
          protected void annotateClass(Class<?> type) {
            if (type.isEnum()) {
              enums.add(type);
            }
          }
        }) {
      stream.writeObject(table);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return enums.get(0);
  }

  private static <E extends Enum<E>> Object newEnumSet(@Nullable Object type) {
    return EnumSet.noneOf((Class<E>) requireNonNull(type));
  }

  private static <E extends Enum<E>> Object newEnumMap(@Nullable Object type) {
    return new EnumMap<E, Object>((Class<E>) requireNonNull(type));
  }
}
