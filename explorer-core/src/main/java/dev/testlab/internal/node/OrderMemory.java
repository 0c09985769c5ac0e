package dev.testlab.internal.node;

import dev.testlab.internal.codec.SharedObjects;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.HashTables;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.jvm.Orders;
import dev.testlab.internal.table.Extras;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the order of one hash table the same for as long as a JVM would: until the table changes,
 * or its node restarts.
 *
 * <p>Fixing the whole order at its first use would cost up to 720 states. So a local keeps the set
 * of orders that give the outcomes so far, and nothing while that is all of them. Copying loses a
 * table's identity, so it goes by its keys and by the field or static that holds it.
 */
final class OrderMemory {
  private final SharedObjects shared;
  private final IdentityHashMap<Object, Picked> picked = new IdentityHashMap<>();
  private Map<Object, Place> before = Map.of();

  private record Picked(long content, int changes, Openings.Taken taken) {}

  private record Place(long key, long content, int changes) {}

  OrderMemory(SharedObjects shared) {
    this.shared = shared;
  }

  /** Notes where a node has its tables, before its handler runs. */
  void meet(Object node) {
    before = placesIn(node);
  }

  /** Returns the order that this run has given the table already, or -1. */
  int pickedFor(Object table, long content) {
    Picked known = picked.get(table);
    return known != null
            && known.content() == content
            && known.changes() == HashTables.changeCount(table)
        ? known.taken().number()
        : -1;
  }

  /** Returns null if it may have any. */
  @Nullable BitSet allowedFor(Object table, long content, Extras extras) {
    Place place = before.get(table);
    if (place != null) {
      return place.content() == content && place.changes() == HashTables.changeCount(table)
          ? extras.orders.get(place.key())
          : null;
    }
    Long key = sharedKey(table, content);
    return key == null ? null : extras.orders.get(key);
  }

  void pick(Object table, long content, Openings.Taken taken) {
    picked.put(table, new Picked(content, HashTables.changeCount(table), taken));
  }

  private @Nullable Long sharedKey(Object table, long content) {
    Long name = shared.nameOf(table);
    return name == null ? null : Hashes.of(name, content);
  }

  /**
   * Returns what is still known of the tables that the node holds now, and notes this run's picks.
   */
  SortedMap<Long, BitSet> finish(
      @Nullable Object node, Extras extras, @Nullable Openings openings) {
    Map<Object, Place> after = node == null ? Map.of() : placesIn(node);
    SortedMap<Long, BitSet> known = new TreeMap<>(extras.orders);
    before.values().forEach(place -> known.remove(place.key()));
    after.forEach(
        (table, place) -> {
          BitSet allowed = allowedFor(table, place.content(), extras);
          if (allowed != null) {
            known.put(place.key(), allowed);
          }
        });
    picked.forEach(
        (table, pick) -> {
          Place place = after.get(table);
          Long key = place != null ? Long.valueOf(place.key()) : sharedKey(table, pick.content());
          if (openings != null
              && key != null
              && pickedFor(table, place != null ? place.content() : pick.content()) >= 0) {
            openings.orders.put(key, pick.taken());
          }
        });
    return known;
  }

  private Map<Object, Place> placesIn(Object node) {
    IdentityHashMap<Object, Place> places = new IdentityHashMap<>();
    Set<Long> keys = new HashSet<>();
    Set<Long> ambiguous = new HashSet<>();
    Set<Object> met = Heap.identitySet();
    met.add(node);
    for (Field field : Heap.fields(node.getClass())) {
      List<@Nullable Object> pending = new ArrayList<>();
      pending.add(JdkAccess.get(field, node));
      while (!pending.isEmpty()) {
        Object object = pending.remove(pending.size() - 1);
        if (object == null
            || !Heap.isOpen(object.getClass())
            || shared.nameOf(object) != null
            || !met.add(object)) {
          continue;
        }
        pending.addAll(Heap.contents(object));
        Object table = HashTables.behind(object);
        Place place =
            table == null || places.containsKey(table) || shared.nameOf(table) != null
                ? null
                : placeOf(table, field);
        if (place != null) {
          places.put(table, place);
          if (!keys.add(place.key())) {
            ambiguous.add(place.key());
          }
        }
      }
    }
    places.values().removeIf(place -> ambiguous.contains(place.key()));
    return places;
  }

  private static @Nullable Place placeOf(Object table, Field field) {
    Object[] keys = HashTables.keys(table);
    if (keys.length < 2 || keys.length > Orders.MAX_KEYS || !HashTables.hasAnyOrder(table, keys)) {
      return null;
    }
    long content = Orders.contentOf(keys);
    return new Place(
        Hashes.of(Hashes.of(field.getName()), content), content, HashTables.changeCount(table));
  }
}
