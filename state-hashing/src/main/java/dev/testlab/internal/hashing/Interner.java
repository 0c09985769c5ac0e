package dev.testlab.internal.hashing;

import java.util.function.IntFunction;

/** Keeps one copy of each value, compared by content and never by hash alone. Threads share it. */
public final class Interner<T extends Interned<T>> {
  private final Registry<T> values;
  private final Shard[] shards;

  /** Open addressing. A slot holds the top half of a hash and, below it, an id plus one. */
  private static final class Shard {
    long[] slots = new long[8];
    int size;
  }

  public Interner(IntFunction<T[]> newArray) {
    this(newArray, 0);
  }

  /** Threads that intern at a high rate wait less with 2 to the {@code shardBits} locks. */
  public Interner(IntFunction<T[]> newArray, int shardBits) {
    values = new Registry<>(newArray);
    shards = new Shard[1 << shardBits];
    for (int i = 0; i < shards.length; i++) {
      shards[i] = new Shard();
    }
  }

  /**
   * Returns the value equal to {@code candidate}: the candidate itself, now with an id, if it is
   * new.
   */
  public T intern(T candidate) {
    long top = candidate.hash & 0xFFFFFFFF00000000L;
    Shard shard = shards[(int) candidate.hash & (shards.length - 1)];
    synchronized (shard) {
      long[] slots = shard.slots;
      int index = home(top, slots);
      for (long slot; (slot = slots[index]) != 0; index = (index + 1) & (slots.length - 1)) {
        if ((slot ^ top) >>> Integer.SIZE == 0 && get((int) slot - 1).hasContentOf(candidate)) {
          return get((int) slot - 1);
        }
      }
      synchronized (values) {
        candidate.id = values.add(candidate);
      }
      slots[index] = top | (candidate.id + 1);
      if (++shard.size > slots.length / 2) {
        shard.slots = doubled(slots);
      }
      return candidate;
    }
  }

  /**
   * Forgets every value. No other thread may be at work, and the old ids mean nothing afterwards.
   */
  public void clear() {
    values.clear();
    for (int i = 0; i < shards.length; i++) {
      shards[i] = new Shard();
    }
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

  private static long[] doubled(long[] slots) {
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
    return larger;
  }

  private static int home(long slot, long[] table) {
    return (int) (((slot >>> Integer.SIZE) * table.length) >>> Integer.SIZE);
  }
}
