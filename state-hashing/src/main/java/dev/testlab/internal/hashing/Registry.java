package dev.testlab.internal.hashing;

import java.util.Arrays;
import java.util.function.IntFunction;

/** Numbers objects from 0 as they are added. Threads share it; reading takes no lock. */
public final class Registry<T> {
  private volatile Object[] items = new Object[16];
  private int size;

  /** Adds the object that {@code create} builds for the next number. */
  public synchronized T add(IntFunction<T> create) {
    T item = create.apply(size);
    if (size == items.length) {
      items = Arrays.copyOf(items, 2 * size);
    }
    items[size++] = item;
    return item;
  }

  /** The number must have reached this thread through a lock, a volatile write or a release. */
  @SuppressWarnings("unchecked") // Only add stores items.
  public T get(int id) {
    return (T) items[id];
  }

  public synchronized int size() {
    return size;
  }
}
