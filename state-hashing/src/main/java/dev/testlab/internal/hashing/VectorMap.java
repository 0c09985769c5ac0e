package dev.testlab.internal.hashing;

import java.util.Arrays;

/**
 * A map from vectors of ints to ints that are not negative. Vectors are compared whole: the hash
 * that the caller supplies only decides where to look. Not for threads to share.
 */
public final class VectorMap {
  /** What {@link #get} returns for a vector that is not there. */
  public static final int ABSENT = -1;

  private static final int MAX_ARENA_INTS = Integer.MAX_VALUE - 16;

  /** Each entry is its value, its length and its vector. Index 0 is unused. */
  private int[] arena = new int[32];

  private int arenaSize = 1;

  /**
   * Open addressing. A slot holds the low half of a hash and, below it, an index into the arena.
   */
  private long[] slots = new long[16];

  private int size;

  public int size() {
    return size;
  }

  public int get(long hash, int[] vector, int length) {
    for (int index = (int) hash & (slots.length - 1); ; index = (index + 1) & (slots.length - 1)) {
      long slot = slots[index];
      if (slot == 0) {
        return ABSENT;
      }
      if ((int) (slot >>> Integer.SIZE) == (int) hash && holds((int) slot, vector, length)) {
        return arena[(int) slot];
      }
    }
  }

  /** Adds a vector that is not there yet. */
  public void put(long hash, int[] vector, int length, int value) {
    long needed = arenaSize + 2L + length;
    if (needed > MAX_ARENA_INTS) {
      throw new OutOfMemoryError("a table of vectors has outgrown the largest array");
    }
    if (needed > arena.length) {
      arena = Arrays.copyOf(arena, (int) Math.min(MAX_ARENA_INTS, needed + needed / 2));
    }
    arena[arenaSize] = value;
    arena[arenaSize + 1] = length;
    System.arraycopy(vector, 0, arena, arenaSize + 2, length);
    place(hash << Integer.SIZE | arenaSize, slots);
    arenaSize = (int) needed;
    if (++size > slots.length / 2) {
      long[] larger = new long[2 * slots.length];
      for (long slot : slots) {
        if (slot != 0) {
          place(slot, larger);
        }
      }
      slots = larger;
    }
  }

  private boolean holds(int entry, int[] vector, int length) {
    int difference = arena[entry + 1] ^ length;
    for (int i = 0; difference == 0 && i < length; i++) {
      difference = arena[entry + 2 + i] ^ vector[i];
    }
    return difference == 0;
  }

  private static void place(long slot, long[] table) {
    int index = (int) (slot >>> Integer.SIZE) & (table.length - 1);
    while (table[index] != 0) {
      index = (index + 1) & (table.length - 1);
    }
    table[index] = slot;
  }
}
