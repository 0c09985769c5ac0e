package dev.testlab.internal.heap;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The buckets of a {@code HashMap} or {@code ConcurrentHashMap}. With the order in which keys of
 * one bucket arrived, they decide the order of a table whose keys hash by value.
 *
 * @param capacity how many there are. A table makes them for its first key, and until then this is
 *     minus the number that it was asked for
 */
public record Buckets(int capacity, float loadFactor) {
  private static final float USUAL_LOAD_FACTOR = 0.75f;
  private static final int FIRST_CAPACITY = 16;
  private static final int MAX_USUAL_CAPACITY = 1_024;

  /** Opened on first need. */
  private static final class Fields {
    static final Field TABLE = JdkAccess.field(HashMap.class, "table");
    static final Field THRESHOLD = JdkAccess.field(HashMap.class, "threshold");
    static final Field LOAD_FACTOR = JdkAccess.field(HashMap.class, "loadFactor");
    static final Field CONCURRENT_TABLE = JdkAccess.field(ConcurrentHashMap.class, "table");
    static final Field SIZE_CONTROL = JdkAccess.field(ConcurrentHashMap.class, "sizeCtl");
  }

  /** Returns null for any other kind of table. */
  public static @Nullable Buckets of(@Nullable Object table) {
    if (table instanceof HashMap) {
      return new Buckets(
          capacity(table, Fields.TABLE, Fields.THRESHOLD),
          (float) requireNonNull(JdkAccess.get(Fields.LOAD_FACTOR, table)));
    }
    return table instanceof ConcurrentHashMap
        ? new Buckets(
            capacity(table, Fields.CONCURRENT_TABLE, Fields.SIZE_CONTROL), USUAL_LOAD_FACTOR)
        : null;
  }

  private static int capacity(Object table, Field buckets, Field threshold) {
    if (JdkAccess.get(buckets, table) instanceof Object[] array) {
      return array.length;
    }
    return -(int) requireNonNull(JdkAccess.get(threshold, table));
  }

  /** Returns the fewest buckets that a table with the usual load factor can have. */
  public static int leastCapacity(int size) {
    int capacity = 1;
    // computeIfAbsent grows a table before it adds a key, so one key more may be there.
    while (size - 1 > capacity * USUAL_LOAD_FACTOR) {
      capacity *= 2;
    }
    return capacity;
  }

  /** Returns the most buckets that a table can have and be {@linkplain #isUsual usual}. */
  public static int mostCapacity(int size) {
    return Math.max(MAX_USUAL_CAPACITY, 4 * leastCapacity(size));
  }

  public long toBits() {
    return (long) Float.floatToIntBits(loadFactor) << Integer.SIZE
        | Integer.toUnsignedLong(capacity);
  }

  public static Buckets fromBits(long bits) {
    return new Buckets((int) bits, Float.intBitsToFloat((int) (bits >>> Integer.SIZE)));
  }

  public boolean isUsual(int size) {
    return loadFactor <= USUAL_LOAD_FACTOR && Math.abs(capacity) <= mostCapacity(size);
  }

  public static int indexOf(int hash, int capacity) {
    return (hash ^ (hash >>> 16)) & (capacity - 1);
  }

  public boolean hasCollision(@Nullable Object[] keys) {
    Set<Integer> taken = new HashSet<>();
    for (Object key : keys) {
      if (!taken.add(indexOf(Objects.hashCode(key), capacity))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Tells whether a new table would get these buckets from these keys, in whatever order they came.
   */
  public boolean followFrom(@Nullable Object[] keys) {
    return capacity == (keys.length == 0 ? 0 : FIRST_CAPACITY)
        && loadFactor == USUAL_LOAD_FACTOR
        && keys.length < FIRST_CAPACITY * USUAL_LOAD_FACTOR
        && !hasCollision(keys);
  }

  /** Gives an empty table these buckets, which do not grow while {@code fill} runs. */
  public void fill(Object table, Runnable fill) {
    boolean isConcurrent = table instanceof ConcurrentHashMap;
    Field buckets = isConcurrent ? Fields.CONCURRENT_TABLE : Fields.TABLE;
    Field threshold = isConcurrent ? Fields.SIZE_CONTROL : Fields.THRESHOLD;
    if (capacity > 0) {
      JdkAccess.set(
          buckets, table, Array.newInstance(buckets.getType().getComponentType(), capacity));
      JdkAccess.set(threshold, table, Integer.MAX_VALUE);
    }
    fill.run();
    if (!isConcurrent) {
      JdkAccess.set(Fields.LOAD_FACTOR, table, loadFactor);
    }
    JdkAccess.set(
        threshold,
        table,
        capacity <= 0
            ? -capacity
            : isConcurrent ? capacity - (capacity >>> 2) : (int) (capacity * loadFactor));
  }
}
