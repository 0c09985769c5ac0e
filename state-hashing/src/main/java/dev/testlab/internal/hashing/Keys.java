package dev.testlab.internal.hashing;

/** Fingerprints in signed order, as a {@link FingerprintSet} keeps them. Hot: parallel arrays. */
public final class Keys {
  public long[] keys = {};

  /** The other 64 bits of each. Empty for a set that is not wide. */
  public long[] checks = {};

  public int size;

  /** Returns the one key of a fingerprint. */
  public static Keys of(long fingerprint, long check, boolean isWide) {
    Keys one = new Keys();
    one.keys = new long[] {FingerprintSet.keyOf(fingerprint)};
    one.checks = isWide ? new long[] {FingerprintSet.keyOf(check)} : one.checks;
    one.size = 1;
    return one;
  }

  public long check(int index) {
    return checks.length == 0 ? 0 : checks[index];
  }

  /**
   * Returns the first index from {@code from} on whose key is at least {@code key}. It is fastest
   * if that is near.
   */
  public int lowerBound(long key, int from) {
    int low = from;
    int step = 8;
    for (; step < size - low && keys[low + step] < key; step *= 2) {
      low += step;
    }
    for (int high = Math.min(size, low + step); low < high; ) {
      int middle = (low + high) >>> 1;
      if (keys[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** By insertion, since a set's keys are nearly in order. */
  void sort() {
    for (int i = 1; i < size; i++) {
      long key = keys[i];
      int place = i;
      for (; place > 0 && keys[place - 1] > key; place--) {
        keys[place] = keys[place - 1];
      }
      keys[place] = key;
      if (checks.length > 0 && place < i) {
        long check = checks[i];
        System.arraycopy(checks, place, checks, place + 1, i - place);
        checks[place] = check;
      }
    }
  }
}
