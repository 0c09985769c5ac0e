package dev.testlab.internal.search;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link LevelSearch} that holds the memory.
 *
 * <p>Workers get an allowance of new states and pause when it is used up. Only then does the
 * visited set grow, spill or get saved, so it needs no lock, and a budget of states is met exactly.
 */
final class LevelWalk implements AutoCloseable {
  /** Just after a squeeze a walk holds less than this, so squeezing again would free nothing. */
  private static final int MIN_BYTES_TO_GIVE_UP = 16 << 10;

  private final Graph graph;
  private final Semantics semantics;
  private final Settings settings;
  private final Control control;
  private final Statistics statistics;
  private final Quota quota;
  private final ParentLog parentLog;
  private final Findings findings;
  private final WorkerPool workerPool;
  private final Chunk.Pool pool = new Chunk.Pool();
  private final List<Worker> workers = new ArrayList<>();
  private final Visited visited;

  /** The visited set, unless it compares whole states. */
  private final @Nullable Fingerprints fingerprints;

  private Level level;

  /** The states of this level and all before it. */
  private long statesToHere;

  /** The count of states at which it pauses; 0 until it has begun. */
  private long pauseAt;

  LevelWalk(
      Graph graph,
      StateSpace space,
      Settings settings,
      Control control,
      ParentLog parentLog,
      Findings findings) {
    this.graph = graph;
    this.semantics = space.semantics();
    this.settings = settings;
    this.control = control;
    this.statistics = control.statistics();
    this.quota = parentLog.quota;
    this.parentLog = parentLog;
    this.findings = findings;
    this.workerPool = new WorkerPool(control);
    this.fingerprints =
        settings.exact() ? null : new Fingerprints(semantics, settings, control, quota, workerPool);
    this.visited = fingerprints != null ? fingerprints : new Visited.Whole();
    this.level = new Level(-1, newFrontier(), newFrontier());
    workers.add(new Worker(space, visited, parentLog, findings, control));
  }

  private Frontier newFrontier() {
    return new Frontier(control.storage.folder, quota, pool);
  }

  Stop advance(InitialStates initial, long budget) {
    control.allowSqueezing(control.storage.canSpill());
    boolean hasLevel = pauseAt > 0 || restore();
    pauseAt = Search.pauseAt(statistics.states.get(), budget);
    Stop stop = hasLevel ? expand() : seed(initial);
    while (stop == null) {
      settle();
      if (statistics.states.get() == statesToHere) {
        return Stop.COMPLETE;
      }
      level = new Level(level.depth + 1, level.nextChunks, newFrontier());
      findings.reach(level.depth, semantics.definition);
      statistics.beginLevel(level.depth, statistics.states.get() - statesToHere);
      statesToHere = statistics.states.get();
      if (!settings.keepGoing() && !findings.isEmpty()) {
        return Stop.VIOLATION;
      }
      stop = graph.isAbandoned(statesToHere) ? Stop.ABANDONED : expand();
    }
    control.allowSqueezing(false);
    if (workers.stream().noneMatch(Worker::isTorn)) {
      settle();
    }
    return stop;
  }

  private @Nullable Stop seed(InitialStates initial) {
    Worker worker = workers.get(0);
    for (int number = 0; number < initial.count(); number++) {
      int[] state = worker.space.initial(initial.starts(number));
      if (control.isStopped() || !makeRoom()) {
        return control.reason();
      }
      if (!isOutOfStates()) {
        worker.addInitial(state, number, level);
      } else if (!worker.knows(state)) {
        return Stop.STATES;
      }
    }
    return null;
  }

  /** Returns the reason to stop, if there is one. */
  private @Nullable Stop expand() {
    level.unsampledBits = statistics.unsampledBits(statesToHere);
    // A pause may have left any worker in the middle of a chunk.
    int threads =
        workers.stream().anyMatch(Worker::hasWork)
            ? workers.size()
            : level.chunks.threadsWorth(settings.threads());
    while (workers.size() < threads) {
      workers.add(new Worker(graph.newSpace(), visited, parentLog, findings, control));
    }
    do {
      if (level.sealedBy == null) {
        seal();
      }
      if (level.sealedBy != null || makeRoom()) {
        long most = Math.min(visited.capacity(), Math.min(pauseAt, settings.maxStates()));
        level.allowance.set(Math.max(0, most - statistics.states.get()));
        workerPool.run(threads, number -> workers.get(number).run(level));
      }
      if (control.isSqueezed()) {
        giveUpMemory();
      }
      Stop reason = control.reason();
      if (reason != null || control.isCheckpointDue()) {
        save();
      }
      if (reason != null) {
        return reason;
      } else if (level.sealedBy == null && statistics.states.get() >= pauseAt) {
        return Stop.PAUSED;
      }
    } while (!level.chunks.isEmpty() || workers.stream().anyMatch(Worker::hasWork));
    // Or a checkpoint would take a chunk that is done for one of the next level.
    workers.forEach(Worker::publishChunk);
    findings.checkedDepth = level.depth;
    return level.leftOut ? level.sealedBy : null;
  }

  private void seal() {
    if (level.depth >= settings.maxDepth()) {
      level.sealedBy = Stop.DEPTH;
    } else if (isOutOfStates()) {
      // From here on successors are left out, so this is where a larger budget must carry on.
      save();
      level.sealedBy = Stop.STATES;
    }
  }

  private boolean isOutOfStates() {
    if (statistics.states.get() >= settings.maxStates()) {
      settle();
    }
    return statistics.states.get() >= settings.maxStates();
  }

  /** Grows or spills the visited set if it is nearly full; false if it can do neither. */
  private boolean makeRoom() {
    if (fingerprints == null || !fingerprints.isNearlyFull() || fingerprints.grow()) {
      return true;
    } else if (!control.storage.canSpill()) {
      control.stop(Stop.MEMORY);
      return false;
    }
    settle();
    fingerprints.spill();
    return true;
  }

  /** Makes the count of states true, and puts each new one, and no other, into the next level. */
  private void settle() {
    for (Worker worker : workers) {
      worker.flush(level);
    }
    if (fingerprints != null) {
      fingerprints.settle(level.nextChunks);
    }
    level.nextChunks.settle();
    control.storage.folder.measure();
  }

  /**
   * The heap is over its budget. That is the end, unless the walk itself holds a fair part of it.
   */
  private void giveUpMemory() {
    long held =
        quota.queued.get()
            + parentLog.log.bytesInMemory()
            + (fingerprints == null ? 0 : fingerprints.bytes());
    if (held < Math.max(MIN_BYTES_TO_GIVE_UP, control.memory.limitBytes / 16)) {
      // The supervisor measured while the workers ran, and so counted what they had just allocated.
      if (control.memory.allows(0)) {
        control.allowSqueezing(true);
      } else {
        control.stop(Stop.MEMORY);
      }
    } else if (!control.isStopped()) {
      quota.lowerTo(held / 2);
      settle();
      level.chunks.spill();
      level.nextChunks.spill();
      parentLog.log.spill();
      pool.clear();
      if (fingerprints != null) {
        fingerprints.giveUpMemory();
      }
      control.allowSqueezing(true);
    }
  }

  /**
   * A chunk that a worker has begun is saved whole. To expand its states again gives only
   * duplicates.
   */
  private void save() {
    Checkpointer checkpointer = control.storage.checkpointer;
    if (checkpointer == null
        || fingerprints == null
        || level.leftOut
        || control.reason() == Stop.ABANDONED
        || control.reason() == Stop.VIOLATION
        || workers.stream().anyMatch(Worker::isTorn)) {
      return;
    }
    settle();
    checkpointer.save(
        semantics,
        statistics.states.get(),
        parts -> {
          Packer out = parts.out;
          graph.save(parts);
          out.number(level.depth).number(statesToHere).number(statistics.transitions.get());
          findings.save(out);
          statistics.save(out);
          parentLog.log.save(out);
          fingerprints.save(out);
          level.chunks.save(out);
          level.nextChunks.save(out);
          out.each(
              workers.stream().filter(Worker::hasChunk).toList(), worker -> worker.saveChunk(out));
        });
  }

  private boolean restore() {
    PartReader parts = control.storage.resumed();
    if (parts == null) {
      return false;
    }
    control.storage.endResuming();
    Unpacker in = parts.in;
    level = new Level(in.count(), level.chunks, level.nextChunks);
    statistics.depth = level.depth;
    statesToHere = in.number();
    statistics.transitions.set(in.number());
    findings.absorb(in);
    findings.reach(level.depth, semantics.definition);
    statistics.absorb(in);
    parentLog.log.restore(in);
    requireNonNull(fingerprints).restore(in);
    level.chunks.restore(in);
    level.nextChunks.restore(in);
    ChunkBuffer begun = new ChunkBuffer();
    in.times(
        () -> {
          begun.read(in);
          level.chunks.add(begun);
        });
    level.chunks.settle();
    return true;
  }

  @Override
  public void close() {
    control.allowSqueezing(false);
    workers.forEach(Worker::publishChunk);
    level.chunks.close();
    level.nextChunks.close();
    workerPool.close();
  }
}
