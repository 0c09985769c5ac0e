package dev.testlab.live;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The orders, in one node's JVM, of the tables that a JVM may order in any way. A table keeps its
 * order while its keys stay the same; any other table may have any order.
 *
 * <p>It is public because the oracle's variant of a program calls it.
 */
public final class AnyOrder {
  private static final ThreadLocal<AnyOrder> CURRENT = new ThreadLocal<>();

  private final Choices choices;
  private final IdentityHashMap<Object, Set<?>> orders = new IdentityHashMap<>();

  AnyOrder(Choices choices) {
    this.choices = choices;
  }

  /** Returns the elements of {@code set}, in the order that it has in this run. */
  public static <T> Set<T> of(Set<T> set) {
    return CURRENT.get().order(set, set);
  }

  /** Returns the entries of {@code map}, in the order that it has in this run. */
  public static <K, V> Map<K, V> of(Map<K, V> map) {
    Map<K, V> ordered = new LinkedHashMap<>();
    CURRENT.get().order(map, map.keySet()).forEach(key -> ordered.put(key, map.get(key)));
    return ordered;
  }

  void run(Runnable code) {
    CURRENT.set(this);
    try {
      code.run();
    } finally {
      CURRENT.remove();
    }
  }

  @SuppressWarnings("unchecked") // The order of a table holds that table's keys.
  private <T> Set<T> order(Object table, Set<T> keys) {
    if (!keys.equals(orders.getOrDefault(table, Set.of()))) {
      // Sorted, so that a choice means the same in every run.
      List<T> rest = new ArrayList<>(keys);
      rest.sort(Comparator.comparing(String::valueOf));
      Set<T> order = new LinkedHashSet<>();
      while (!rest.isEmpty()) {
        order.add(rest.remove(choices.next(rest.size())));
      }
      orders.put(table, order);
    }
    return (Set<T>) orders.getOrDefault(table, Set.of());
  }
}
