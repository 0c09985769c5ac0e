package dev.testlab.internal.hashing;

import java.util.function.IntFunction;

/** Keeps one copy of each value, compared by content and never by hash alone. Threads share it. */
public final class Interner<T extends Interned<T>> {
  private final Registry<T> values;

  /** Open addressing. A slot holds the top half of a hash and, below it, an id plus one. */
  private long[] slots = new long[32];

  private int size;

  public Interner(IntFunction<T[]> newArray) {
    values = new Registry<>(newArray);
  }

  /**
   * Returns the value equal to {@code candidate}: the candidate itself, now with an id, if it is
   * new.
   */
  public synchronized T intern(T candidate) {
    long top = candidate.hash & 0xFFFFFFFF00000000L;
    int index = home(top, slots);
    for (long slot; (slot = slots[index]) != 0; index = (index + 1) & (slots.length - 1)) {
      if ((slot ^ top) >>> Integer.SIZE == 0 && get((int) slot - 1).hasContentOf(candidate)) {
        return get((int) slot - 1);
      }
    }
    candidate.id = size++;
    values.add(candidate);
    slots[index] = top | (candidate.id + 1);
    if (candidate.id > slots.length / 2) {
      grow();
    }
    return candidate;
  }

  public T get(int id) {
    return values.items()[id];
  }

  /** See {@link Registry#items}. */
  public T[] byId() {
    return values.items();
  }

  public int size() {
    return values.size();
  }

  private void grow() {
    long[] larger = new long[2 * slots.length];
    for (long slot : slots) {
      if (slot != 0) {
        int index = home(slot, larger);
        while (larger[index] != 0) {
          index = (index + 1) & (larger.length - 1);
        }
        larger[index] = slot;
      }
    }
    slots = larger;
  }

  private static int home(long slot, long[] table) {
    return (int) ((slot >>> Integer.SIZE) * table.length >>> Integer.SIZE);
  }
}
