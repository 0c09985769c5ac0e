package dev.testlab.internal.search;

import dev.testlab.internal.hashing.FingerprintSet;
import dev.testlab.internal.hashing.RecentFingerprints;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.SecondHash;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.store.SortedRuns;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The visited set by fingerprint: a table in memory and, once that may grow no more, sorted runs on
 * disk.
 *
 * <p>From then on the table has only what came since it was last settled, and a state that it takes
 * for new may be in a run. Such a state is counted, checked and queued like any other. Settling
 * finds all of them in one pass over the runs, and takes them out of the frontier before anyone
 * expands them. Checking one twice does no harm, since of two findings the shallower stands.
 */
final class Fingerprints implements Visited {
  private static final int MIN_KEYS = 4;

  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private final Statistics statistics;
  private final Quota quota;
  private final WorkerPool workerPool;
  private final FingerprintSet set;

  /** Until the set has spilled, these are only the last checkpoint's copy of it. */
  private final SortedRuns runs;

  private boolean hasSpilled;

  Fingerprints(
      Semantics semantics, Settings settings, Control control, Quota quota, WorkerPool workerPool) {
    this.semantics = semantics;
    this.settings = settings;
    this.control = control;
    this.statistics = control.statistics();
    this.quota = quota;
    this.workerPool = workerPool;
    this.set = new FingerprintSet(settings.wide());
    this.runs = new SortedRuns(control.storage.folder, settings.wide());
  }

  @Override
  public Gate newGate(IntFunction<int[]> successor) {
    SecondHash second = secondHash();
    RecentFingerprints recent = new RecentFingerprints();
    FingerprintSet.Batcher batcher = set.new Batcher();
    return new OneByOne(successor) {
      @Override
      public int admit(MoveList moves, int from, int to, int[] fresh) {
        return second != null
            ? super.admit(moves, from, to, fresh)
            : batcher.addAll(
                moves.fingerprints, fresh, recent.sift(moves.fingerprints, from, to, fresh));
      }

      @Override
      public boolean add(long fingerprint, int[] state) {
        return set.add(fingerprint, check(second, state, 0));
      }

      @Override
      public boolean contains(long fingerprint, int[] state) {
        long check = check(second, state, 0);
        return hasSpilled ? runs.contains(fingerprint, check) : set.contains(fingerprint, check);
      }
    };
  }

  private @Nullable SecondHash secondHash() {
    return settings.wide() ? new SecondHash(semantics) : null;
  }

  private static long check(@Nullable SecondHash second, int[] states, int at) {
    return second == null ? 0 : second.of(states, at);
  }

  @Override
  public long capacity() {
    return onDisk() + tableCapacity();
  }

  private long onDisk() {
    return hasSpilled ? runs.size() : 0;
  }

  private long tableCapacity() {
    return Math.min(set.capacity(), Math.max(MIN_KEYS, quota.keyBytes() / Long.BYTES));
  }

  long bytes() {
    return set.bytes();
  }

  boolean isNearlyFull() {
    return statistics.states.get() >= capacity() - tableCapacity() / 64;
  }

  /** Returns false if the quota or the heap forbids it. */
  boolean grow() {
    long grown = set.grownBytes();
    if (grown > quota.keyBytes() || !control.memory.allows(grown - set.bytes())) {
      return false;
    }
    set.grow(task -> workerPool.run(settings.threads(), number -> task.run()));
    return true;
  }

  /** Takes the duplicates out of {@code next} and out of the count of states. */
  void settle(Frontier next) {
    long held = statistics.states.get() - onDisk();
    if (!hasSpilled || held == 0) {
      return;
    }
    long duplicates = runs.takeNew(set, settings.threads(), workerPool::run);
    if (duplicates > 0) {
      statistics.states.addAndGet(-duplicates);
      next.dropDuplicates(
          () -> {
            SecondHash second = secondHash();
            return (fingerprint, states, at) ->
                set.contains(fingerprint, check(second, states, at));
          },
          settings.threads(),
          workerPool);
    }
    // Settling takes a pass over the whole table, however little is in it.
    if (held < set.capacity() / 16) {
      set.shrink();
    } else if (duplicates > 0) {
      set.clear();
    }
  }

  /** Empties the table, which must be settled. */
  void spill() {
    if (!hasSpilled) {
      runs.replaceBy(set, settings.threads(), workerPool::run);
      set.clear();
      hasSpilled = true;
    }
  }

  void giveUpMemory() {
    spill();
    set.shrink();
  }

  /** The set must be settled. */
  void save(Packer out) {
    if (!hasSpilled && runs.size() != statistics.states.get()) {
      runs.replaceBy(set, settings.threads(), workerPool::run);
    }
    runs.save(out);
  }

  void restore(Unpacker in) {
    runs.restore(in);
    statistics.states.set(runs.size());
    while (!hasSpilled && isNearlyFull()) {
      hasSpilled = !grow();
    }
    if (!hasSpilled) {
      runs.copyTo(set);
    }
  }
}
