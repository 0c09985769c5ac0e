package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Buckets;
import dev.testlab.internal.heap.HashTables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A set, map or heap: a collection that hashes or compares its keys as they are put in. */
final class TableShape extends Shape {
  /** Whether the order of iteration is state. */
  enum Order {
    KEPT,
    /** Kept, though it follows the history of the table and not its content. */
    LINKED,
    IGNORED
  }

  private final Order order;
  private final Function<Object, @Nullable Object> setting;
  private final Function<@Nullable Object, Object> creator;

  /** {@code setting} returns what the creator needs besides the entries, such as the comparator. */
  TableShape(
      String name,
      Sharing sharing,
      Order order,
      Function<Object, @Nullable Object> setting,
      Function<@Nullable Object, Object> creator) {
    super(name, sharing, false);
    this.order = order;
    this.setting = setting;
    this.creator = creator;
  }

  @Override
  void write(Object value, Encoder out) {
    Object saved = setting.apply(value);
    Buckets buckets = order == Order.IGNORED ? bucketsToKeep(value, out.keepsLayout()) : null;
    out.part(buckets == null ? saved : buckets.toBits(), ".comparator()");
    boolean sort =
        (order == Order.IGNORED && (buckets == null || !out.keepsLayout()))
            || (order == Order.LINKED && out.mode() == Encoder.Mode.IGNORING_LINKED_ORDER);
    Collection<?> keys = value instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) value;
    if (out.table(
            keys.toArray(), value instanceof Map<?, ?> map ? map.values().toArray() : null, sort)
        && !findsEach(keys)) {
      throw new UnsupportedValueException(
          "a set or map with a key that changed after it was put in, and can no longer be found"
              + " there. That is a bug which copying would hide; remove the key, change it, and put"
              + " it back");
    }
  }

  /**
   * Returns null where a new table will do. Without the layout, a handler is tried on every order
   * that usual buckets can give, so only others need to be kept.
   */
  private static @Nullable Buckets bucketsToKeep(Object value, boolean keepsLayout) {
    Object table = HashTables.behind(value);
    Buckets buckets = Buckets.of(table);
    if (buckets == null
        || (!keepsLayout && buckets.isUsual(((Map<?, ?>) requireNonNull(table)).size()))) {
      return null;
    }
    Object[] keys = HashTables.keys(requireNonNull(table));
    return HashTables.hasAnyOrder(table, keys) || buckets.followFrom(keys) ? null : buckets;
  }

  @SuppressWarnings("unchecked") // A sorted set can compare its own keys.
  private static boolean findsEach(Collection<?> keys) {
    if (keys instanceof SortedSet<?> sorted) {
      List<Object> order = new ArrayList<>(sorted);
      List<Object> proper = new ArrayList<>(order);
      proper.sort((Comparator<Object>) sorted.comparator());
      return order.equals(proper);
    }
    return keys.stream().allMatch(keys::contains);
  }

  @Override
  Object read(Decoder in, int slot) {
    int referencesBefore = in.referencesMet();
    Object saved = in.value();
    boolean mustWait = in.referencesMet() != referencesBefore;
    int size = in.count();
    in.flag();
    Object table = in.bind(slot, creator.apply(saved));
    int postponedBefore = in.postponedCount();
    if (order == Order.IGNORED && saved instanceof Long bits) {
      Buckets.fromBits(bits)
          .fill(requireNonNull(HashTables.behind(table)), () -> fill(table, size, mustWait, in));
    } else {
      fill(table, size, mustWait, in);
    }
    if (sharing == Sharing.MUTABLE) {
      return table;
    } else if (in.postponedCount() == postponedBefore) {
      return HashTables.immutableCopy(table);
    }
    // Its keys cannot be hashed yet, and whoever holds it needs it now.
    Map<Object, Object> numbers = new HashMap<>();
    while (numbers.size() < size) {
      numbers.put(numbers.size(), size);
    }
    Object immutable = HashTables.immutableCopy(table instanceof Map ? numbers : numbers.keySet());
    in.postpone(() -> HashTables.overwrite(immutable, HashTables.immutableCopy(table)));
    return immutable;
  }

  @SuppressWarnings("unchecked") // The table is new, and gets back what its original held.
  private static void fill(Object table, int size, boolean mustWait, Decoder in) {
    if (table instanceof Map) {
      Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) table;
      in.entries(size, true, mustWait, map::put);
      doubtIfShrunk(map.size(), size, in);
      return;
    }
    Collection<@Nullable Object> set = (Collection<@Nullable Object>) table;
    in.entries(size, false, mustWait, (key, unused) -> set.add(key));
    doubtIfShrunk(set.size(), size, in);
    if (set instanceof PriorityQueue) {
      in.doubt("an element of a PriorityQueue changed while it was queued");
    }
  }

  private static void doubtIfShrunk(int actual, int expected, Decoder in) {
    if (actual != expected && !in.isInDoubt()) {
      in.doubt("two keys of a set or map became equal after they were put in");
    }
  }

  @Override
  Value describe(Object value, Describer describer) {
    if (value instanceof Map<?, ?> map) {
      return describer.table(map, order == Order.IGNORED);
    }
    List<Value> elements = describer.elements((Collection<?>) value, order == Order.IGNORED);
    return value instanceof Set ? new Value.Members(elements) : new Value.Sequence(elements);
  }
}
