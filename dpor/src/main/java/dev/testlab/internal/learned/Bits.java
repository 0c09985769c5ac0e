package dev.testlab.internal.learned;

/** Bitsets as bare arrays. Hot. */
final class Bits {
  private Bits() {}

  static int words(int bits) {
    return (bits + Long.SIZE - 1) / Long.SIZE;
  }

  static boolean has(long[] set, int bit) {
    return (set[bit >>> 6] & (1L << bit)) != 0;
  }

  static void add(long[] set, int bit) {
    set[bit >>> 6] |= 1L << bit;
  }

  static void addAll(long[] set, long[] other) {
    for (int word = 0; word < other.length; word++) {
      set[word] |= other[word];
    }
  }
}
