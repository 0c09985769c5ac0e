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
final class Deduplicator implements Stage {
  private static final int HINT_BITS = 17;

  /**
   * A bit for each announced fingerprint. It stays in the cache, and turns most of the visited set
   * away.
   */
  private final long[] hints = new long[1 << HINT_BITS];

  private final int[] indexes = new int[256];
  private final boolean isWide;
  private final int partition;
  private final Iterator<StateBatch> visited;
  private final Consumer<Report> reports;
  private final GrowingSet announced;
  private final GrowingSet taken;
  private long newStates;
  private boolean hasReadVisited;

  Deduplicator(
      int partition, boolean isWide, Iterator<StateBatch> visited, Consumer<Report> reports) {
    this.partition = partition;
    this.isWide = isWide;
    this.visited = visited;
    this.reports = reports;
    this.announced = new GrowingSet(isWide);
    this.taken = new GrowingSet(isWide);
  }

  @Override
  public List<StateBatch> take(StateBatch batch) {
    if (batch.partition != partition || (hasReadVisited && !batch.hasStates())) {
      throw new IllegalStateException(
          "a parcel of partition " + batch.partition + " is out of its place");
    } else if (!batch.hasStates()) {
      addAll(batch, announced);
      for (int i = 0; i < batch.size(); i++) {
        hints[hintOf(batch.fingerprints[i])] |= 1L << (batch.fingerprints[i] >>> Integer.SIZE);
      }
      return List.of();
    }
    visited.forEachRemaining(this::takeVisited);
    hasReadVisited = true;
    BitSet fresh = addAll(batch, taken);
    newStates += fresh.cardinality();
    return fresh.isEmpty() ? List.of() : List.of(batch.only(fresh));
  }

  /** Returns the indexes of those that were new. */
  private BitSet addAll(StateBatch batch, GrowingSet set) {
    BitSet fresh = new BitSet();
    for (int from = 0; from < batch.size(); from += indexes.length) {
      int count = Math.min(indexes.length, batch.size() - from);
      for (int i = 0; i < count; i++) {
        indexes[i] = from + i;
        if (isWide && set.add(batch.fingerprints[from + i], batch.check(from + i))) {
          fresh.set(from + i);
        }
      }
      for (int i = (isWide ? 0 : set.addAll(batch.fingerprints, indexes, count)) - 1; i >= 0; i--) {
        fresh.set(indexes[i]);
      }
    }
    return fresh;
  }

  private void takeVisited(StateBatch old) {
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
  public List<StateBatch> finish() {
    reports.accept(new Report.Sifted(partition, newStates));
    return List.of();
  }
}
