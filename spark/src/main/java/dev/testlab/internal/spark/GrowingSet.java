package dev.testlab.internal.spark;

import dev.testlab.internal.hashing.FingerprintSet;

/** A set of fingerprints for one thread, which grows by itself. Hot. */
final class GrowingSet {
  private final FingerprintSet set;
  private long size;
  private long capacity;

  GrowingSet(boolean isWide) {
    set = new FingerprintSet(isWide);
    capacity = set.capacity();
  }

  long size() {
    return size;
  }

  boolean add(long fingerprint, long check) {
    if (!set.add(fingerprint, check)) {
      return false;
    }
    // At half the usual load, since most probes are for what is not there.
    if (2 * ++size >= capacity) {
      set.grow(Runnable::run);
      capacity = set.capacity();
    }
    return true;
  }

  boolean contains(long fingerprint, long check) {
    return set.contains(fingerprint, check);
  }

  void clear() {
    set.clear();
    size = 0;
  }
}
