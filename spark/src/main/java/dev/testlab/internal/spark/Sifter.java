package dev.testlab.internal.spark;

import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lets through the new states of one partition, each once. All announcements come first; it then
 * reads the partition's visited set once, and keeps in memory only the fingerprints of this level.
 * Hot.
 */
final class Sifter implements Stage {
  private static final int HINT_BITS = 17;

  /**
   * A bit for each announced fingerprint. It stays in the cache, and turns most of the visited set
   * away.
   */
  private final long[] hints = new long[1 << HINT_BITS];

  private final int partition;
  private final Iterator<Parcel> visited;
  private final Consumer<Report> reports;
  private final GrowingSet announced;
  private final GrowingSet taken;
  private long newStates;
  private boolean hasReadVisited;

  Sifter(int partition, boolean isWide, Iterator<Parcel> visited, Consumer<Report> reports) {
    this.partition = partition;
    this.visited = visited;
    this.reports = reports;
    this.announced = new GrowingSet(isWide);
    this.taken = new GrowingSet(isWide);
  }

  @Override
  public List<Parcel> take(Parcel parcel) {
    if (parcel.partition != partition || (hasReadVisited && !parcel.hasStates())) {
      throw new IllegalStateException(
          "a parcel of partition " + parcel.partition + " is out of its place");
    } else if (!parcel.hasStates()) {
      for (int i = 0; i < parcel.size(); i++) {
        announced.add(parcel.fingerprints[i], parcel.check(i));
        hints[hintOf(parcel.fingerprints[i])] |= 1L << (parcel.fingerprints[i] >>> Integer.SIZE);
      }
      return List.of();
    }
    visited.forEachRemaining(this::takeVisited);
    hasReadVisited = true;
    BitSet fresh = new BitSet();
    for (int i = 0; i < parcel.size(); i++) {
      if (taken.add(parcel.fingerprints[i], parcel.check(i))) {
        fresh.set(i);
      }
    }
    newStates += fresh.cardinality();
    return fresh.isEmpty() ? List.of() : List.of(parcel.only(fresh));
  }

  private void takeVisited(Parcel old) {
    for (int i = 0; i < old.size(); i++) {
      long fingerprint = old.fingerprints[i];
      if ((hints[hintOf(fingerprint)] & 1L << (fingerprint >>> Integer.SIZE)) != 0
          && announced.contains(fingerprint, old.check(i))) {
        taken.add(fingerprint, old.check(i));
      }
    }
  }

  private static int hintOf(long fingerprint) {
    return (int) (fingerprint >>> (Long.SIZE - HINT_BITS));
  }

  @Override
  public List<Parcel> finish() {
    reports.accept(new Report.Sifted(partition, newStates));
    return List.of();
  }
}
