package dev.testlab.internal.hashing;

import java.util.Arrays;
import java.util.function.IntFunction;

/** Numbers objects from 0 as they are added. Threads share it; reading takes no lock. */
public final class Registry<T> {
  private volatile T[] items;
  private volatile int size;

  public Registry(IntFunction<T[]> newArray) {
    items = newArray.apply(16);
  }

  /** Returns the item's number. */
  public synchronized int add(T item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, 2 * size);
    }
    items[size] = item;
    size = size + 1;
    return size - 1;
  }

  /**
   * Returns the items by number, for a hot loop to index. It has each item whose number had reached
   * this thread before the call, through a lock or a volatile field.
   */
  public T[] items() {
    return items;
  }

  synchronized void clear() {
    Arrays.fill(items, 0, size, null);
    size = 0;
  }

  public int size() {
    return size;
  }
}
