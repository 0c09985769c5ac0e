package dev.testlab.internal.jvm;

import dev.testlab.internal.heap.Buckets;
import dev.testlab.internal.heap.Digest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Numbers the orders of a hash table. An order lists places in the table's keys. */
public final class Orders {
  /** Up to this many keys, every order is tried. */
  public static final int MAX_KEYS = 6;

  static final int MAX_ORDERS = 720;

  private Orders() {}

  /**
   * A table's keys by content, which is the same in every run and JVM.
   *
   * @param places those of the keys, in the order that has the number 0
   * @param content a hash of the keys
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Ranking(int[] places, long content) {
    /** Up to {@link #MAX_KEYS} all orders; past that the reverse, and each key first and last. */
    public int count() {
      int count = 1;
      for (int factor = 2; factor <= Math.min(places.length, MAX_KEYS); factor++) {
        count *= factor;
      }
      return places.length > MAX_KEYS ? 2 + 2 * places.length : count;
    }

    public int[] order(int number) {
      List<Integer> rest = new ArrayList<>();
      for (int place : places) {
        rest.add(place);
      }
      if (places.length <= MAX_KEYS) {
        int[] order = new int[places.length];
        for (int i = 0, left = number, block = count(); i < order.length; i++, left %= block) {
          block /= rest.size();
          order[i] = rest.remove(left / block);
        }
        return order;
      } else if (number == 1) {
        Collections.reverse(rest);
      } else if (number > 1) {
        Integer moved = rest.remove(number / 2 - 1);
        rest.add(number % 2 == 0 ? 0 : rest.size(), moved);
      }
      return rest.stream().mapToInt(place -> place).toArray();
    }
  }

  /**
   * Keys of equal content are told apart by their values, and by what in {@code holder} refers to
   * them.
   */
  public static Ranking rank(Object table, @Nullable Object[] keys, @Nullable Object holder) {
    long[] hashes = Digest.ofEach(keys, null);
    long content = Arrays.stream(hashes).sum();
    int[] places = sorted(hashes);
    for (int i = 1; i < places.length; i++) {
      if (hashes[places[i]] == hashes[places[i - 1]]) {
        return new Ranking(sorted(Digest.ofEach(keys, new Object[] {table, holder})), content);
      }
    }
    return new Ranking(places, content);
  }

  public static long contentOf(@Nullable Object[] keys) {
    return Arrays.stream(Digest.ofEach(keys, null)).sum();
  }

  private static int[] sorted(long[] hashes) {
    Integer[] boxed = new Integer[hashes.length];
    for (int i = 0; i < boxed.length; i++) {
      boxed[i] = i;
    }
    Arrays.sort(boxed, (a, b) -> Long.compare(hashes[a], hashes[b]));
    int[] places = new int[boxed.length];
    for (int i = 0; i < places.length; i++) {
      places[i] = boxed[i];
    }
    return places;
  }

  /**
   * Returns each order that keys with these hash codes can have in a table with usual buckets,
   * whatever its history; or null if there are too many.
   */
  static @Nullable List<int[]> ofAnyHistory(long[] hashCodes) {
    Set<List<Integer>> orders = new LinkedHashSet<>();
    int size = hashCodes.length;
    for (int capacity = Buckets.leastCapacity(size);
        capacity <= Buckets.mostCapacity(size);
        capacity *= 2) {
      long[] buckets = new long[size];
      for (int i = 0; i < size; i++) {
        buckets[i] = Buckets.indexOf((int) hashCodes[i], capacity);
      }
      List<Integer> order = new ArrayList<>(Arrays.stream(sorted(buckets)).boxed().toList());
      if (!addShuffles(order, 0, buckets, orders)) {
        return null;
      }
    }
    return orders.stream().map(order -> order.stream().mapToInt(place -> place).toArray()).toList();
  }

  /** Adds each order that differs from this one only within buckets, from place {@code from} on. */
  private static boolean addShuffles(
      List<Integer> order, int from, long[] buckets, Set<List<Integer>> out) {
    int at = from;
    while (at + 1 < order.size() && buckets[order.get(at)] != buckets[order.get(at + 1)]) {
      at++;
    }
    if (at + 1 >= order.size()) {
      out.add(List.copyOf(order));
      return out.size() <= MAX_ORDERS;
    }
    boolean fits = true;
    for (int other = at;
        fits && other < order.size() && buckets[order.get(other)] == buckets[order.get(at)];
        other++) {
      Collections.swap(order, at, other);
      fits = addShuffles(order, at + 1, buckets, out);
      Collections.swap(order, at, other);
    }
    return fits;
  }
}
