package dev.testlab.internal.hashing;

/**
 * One thread's memory of the fingerprints that it has lately put into a {@link FingerprintSet}. In
 * a breadth-first search most duplicates come from neighbouring states, so this small table, which
 * stays in the core's own cache, spares most probes of the large one. Hot.
 */
public final class RecentFingerprints {
  private static final int MAX_SLOTS = 1 << 14;

  private long[] slots = new long[64];
  private int offered;

  /**
   * Lists in {@code unseen} the indexes of those of {@code fingerprints[from..to)} that it does not
   * remember, and returns their count. The caller must then add those to the set.
   */
  public int sift(long[] fingerprints, int from, int to, int[] unseen) {
    if (slots.length < MAX_SLOTS && (offered += to - from) > 16 * slots.length) {
      slots = new long[Math.min(MAX_SLOTS, 16 * slots.length)];
    }
    long[] table = slots;
    int count = 0;
    for (int i = from; i < to; i++) {
      // With the lowest bit set, no fingerprint looks like an empty slot; that bit is in the index.
      long marked = fingerprints[i] | 1;
      int slot = (int) fingerprints[i] & (table.length - 1);
      long difference = table[slot] ^ marked;
      table[slot] = marked;
      unseen[count] = i;
      count += (int) ((difference | -difference) >>> 63);
    }
    return count;
  }
}
