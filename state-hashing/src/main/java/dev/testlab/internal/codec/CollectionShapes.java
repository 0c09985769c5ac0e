package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Shape.Sharing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's wrappers and views. Each is copied together with the collection behind it, so a change
 * to one still shows in the other.
 */
final class CollectionShapes {
  /** Views that a map makes on demand, and makes again if they are missing. */
  static final String[] CACHED_VIEWS = {
    "keySet",
    "values",
    "entrySet",
    "navigableKeySet",
    "descendingMap",
    "descendingMapView",
    "entrySetView",
    "keySetView",
    "navigableKeySetView",
    "valuesView"
  };

  /** Fields in which a wrapper holds the wrapped collection once more, under a narrower type. */
  private static final List<String> ALIASES = List.of("list", "queue", "ss", "ns", "sm", "nm");

  private CollectionShapes() {}

  static Shape of(Object value, Shapes shapes) {
    Class<?> type = value.getClass();
    Shape shape = byName(type, shapes);
    if (shape == null && isWrapper(value)) {
      shape = wrapper(value);
    }
    if (shape == null && value instanceof Collection) {
      shape = MapViewShape.of(value);
    }
    return shape != null ? shape : new ViewShape(type);
  }

  /** A {@code KeySetView} is either a set in its own right or the keys of a map. */
  static Shape concurrentKeys(Shape ownSet) {
    return new FamilyShape(
        ownSet.name,
        (value, shapes) ->
            ((ConcurrentHashMap.KeySetView<?, ?>) value).getMappedValue() == null
                ? shapes.register(requireNonNull(MapViewShape.of(value)))
                : ownSet.refine(value, shapes));
  }

  private static @Nullable Shape byName(Class<?> type, Shapes shapes) {
    return switch (type.getName()) {
      case "java.util.Arrays$ArrayList" -> new MirrorShape(type, Sharing.MUTABLE, "modCount");
      case "java.util.Hashtable", "java.util.Properties" -> new HashLayoutShape(type, shapes);
      case "java.util.Collections$UnmodifiableNavigableSet$EmptyNavigableSet" ->
          PartsShape.<Object>value(type, parts -> Collections.emptyNavigableSet());
      case "java.util.Collections$UnmodifiableNavigableMap$EmptyNavigableMap" ->
          PartsShape.<Object>value(type, parts -> Collections.emptyNavigableMap());
      case "java.util.Collections$SetFromMap", "java.util.Collections$SequencedSetFromMap" ->
          new MirrorShape(type, Sharing.MUTABLE, "s")
              .afterRead(
                  set -> Internals.set(set, "s", Internals.get(set, "m", Map.class).keySet()));
      case "java.util.Collections$AsLIFOQueue", "java.util.concurrent.ConcurrentSkipListSet" ->
          new MirrorShape(type, Sharing.MUTABLE);
      case "java.util.ArrayList$SubList",
          "java.util.AbstractList$SubList",
          "java.util.AbstractList$RandomAccessSubList" ->
          new ViewShape(subList(type));
      case "java.util.TreeMap$AscendingSubMap",
          "java.util.TreeMap$DescendingSubMap",
          "java.util.concurrent.ConcurrentSkipListMap$SubMap",
          "java.util.Hashtable$KeySet",
          "java.util.Hashtable$ValueCollection",
          "java.util.Hashtable$EntrySet",
          "java.util.ReverseOrderListView",
          "java.util.ReverseOrderListView$Rand",
          "java.util.ReverseOrderDequeView" ->
          new ViewShape(new MirrorShape(type, Sharing.VALUE, CACHED_VIEWS));
      default -> type.getName().startsWith("java.util.concurrent.") ? QueueShapes.of(type) : null;
    };
  }

  private static boolean isWrapper(Object value) {
    String name = value.getClass().getName();
    return !(value instanceof Map.Entry)
        && (name.startsWith("java.util.Collections$Unmodifiable")
            || name.startsWith("java.util.Collections$Synchronized")
            || name.startsWith("java.util.Collections$Checked"));
  }

  private static Shape wrapper(Object sample) {
    boolean hasIdentity =
        Internals.has(sample, "mutex")
            || !(sample instanceof List || sample instanceof Set || sample instanceof Map);
    List<String> aliases = ALIASES.stream().filter(name -> Internals.has(sample, name)).toList();
    String wrapped = sample instanceof Map ? "m" : "c";
    List<String> skipped = new ArrayList<>(aliases);
    Collections.addAll(skipped, CACHED_VIEWS);
    Collections.addAll(skipped, "zeroLengthElementArray", "reversedView");
    return new MirrorShape(
            sample.getClass(),
            hasIdentity ? Sharing.MUTABLE : Sharing.VALUE,
            skipped.toArray(new String[0]))
        .beforeWrite(
            wrapper -> {
              if (cannotBeRelinked(wrapper)) {
                throw Refusals.view(wrapper.getClass());
              }
            })
        .afterRead(
            wrapper -> {
              for (String alias : aliases) {
                Internals.set(wrapper, alias, Internals.get(wrapper, wrapped));
              }
            });
  }

  /**
   * A reversed list needs the field that is a cache in others. A view of {@code Properties} leads
   * to its inner map, which is not copied as an object of its own.
   */
  private static boolean cannotBeRelinked(Object wrapper) {
    return Internals.isSet(wrapper, "isReversed")
        || (Internals.has(wrapper, "mutex")
            && Internals.get(wrapper, "mutex") instanceof Properties);
  }

  /** All that matters of a sublist's {@code modCount} is that it equals its list's. */
  private static Shape subList(Class<?> type) {
    return new MirrorShape(type, Sharing.MUTABLE, "modCount")
        .beforeWrite(
            part -> {
              if (Internals.get(part, "modCount", Integer.class) != modCountOfRoot(part)) {
                throw new UnsupportedValueException(
                    "a subList of a list that has changed since, so that every use of it throws."
                        + " Copy it with new ArrayList<>(...) when you take it");
              }
            })
        .afterRead(part -> Internals.set(part, "modCount", modCountOfRoot(part)))
        .doubting("a list holds its own subList; break that cycle");
  }

  private static int modCountOfRoot(Object subList) {
    return Internals.get(Internals.get(subList, "root", List.class), "modCount", Integer.class);
  }
}
