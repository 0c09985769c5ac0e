package dev.testlab.internal.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A set, map or heap: a collection that hashes or compares its keys as they are put in. */
final class TableShape extends Shape {
  /** Builds the empty set, map or heap. */
  interface Creator {
    Object create(@Nullable Object setting, boolean keysHashByIdentity);
  }

  /** Whether the order of iteration is state. */
  enum Order {
    KEPT,
    /** Kept, though it follows the history of the table and not its content. */
    LINKED,
    IGNORED
  }

  private final Order order;
  private final Function<Object, @Nullable Object> setting;
  private final Creator creator;

  /** {@code setting} returns what the creator needs besides the entries, such as the comparator. */
  TableShape(
      String name,
      Sharing sharing,
      Order order,
      Function<Object, @Nullable Object> setting,
      Creator creator) {
    super(name, sharing, false);
    this.order = order;
    this.setting = setting;
    this.creator = creator;
  }

  @Override
  void write(Object value, Encoder out) {
    out.part(setting.apply(value), ".comparator()");
    boolean sort =
        order == Order.IGNORED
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
  @SuppressWarnings("unchecked") // The table is new, and gets back what its original held.
  Object read(Decoder in, int slot) {
    int referencesBefore = in.referencesMet();
    Object savedSetting = in.value();
    boolean comparatorRefersBack = in.referencesMet() != referencesBefore;
    int size = in.count();
    Object table = in.bind(slot, creator.create(savedSetting, in.flag()));
    if (table instanceof Map) {
      Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) table;
      in.entries(size, true, comparatorRefersBack, map::put);
      doubtIfShrunk(map.size(), size, in);
      return sharing == Sharing.MUTABLE ? map : UnspecifiedOrder.of(map);
    }
    Collection<@Nullable Object> set = (Collection<@Nullable Object>) table;
    in.entries(size, false, comparatorRefersBack, (key, unused) -> set.add(key));
    doubtIfShrunk(set.size(), size, in);
    if (set instanceof PriorityQueue) {
      in.doubt("an element of a PriorityQueue changed while it was queued");
    }
    return sharing == Sharing.MUTABLE ? set : UnspecifiedOrder.of((Set<?>) set);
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
