package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.space.MoveList;
import dev.testlab.internal.space.Parents;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.table.Arrival;
import dev.testlab.internal.table.Move;
import java.io.Writer;

/**
 * One thread's share of a search. Hot: it works on primitives.
 *
 * <p>It expands a batch of states into fingerprints, probes the visited set with all of them so
 * that the cache misses overlap, and builds only the successors that were new. When its allowance
 * of new states runs out it returns, and takes up the same batch at the next call.
 */
final class Worker {

  private static final int BATCH_MOVES = 512;
  private static final int SHARE_STATES = 16_384;

  /**
   * Where states are slow, chunks are cut short, so that a small level has some for every thread.
   */
  private static final long SLOW_CHUNK_NANOS = 20_000_000;

  final StateSpace space;
  private final Control control;
  private final Statistics statistics;
  private final ParentLog.Writer parentLog;
  private final StateChecker stateChecker;
  private final Visited.Gate gate;
  private final boolean hasAssumptions;

  // The chunk being expanded. The array beside it is indexed like it, by where a state starts.
  private final ChunkBuffer input = new ChunkBuffer();
  private int[] indexInChunk = {};
  private int inputAt;
  private int inputIndex;

  private final Parents parents = new Parents();
  private int batchStates = 1;
  private final MoveList batch = new MoveList();

  /** For each move of the batch, its place among those of its state. */
  private int[] ordinals = {};

  private int batchAt;
  private int[] fresh = {};
  private int[] scratch = {};

  private final ChunkBuffer output = new ChunkBuffer();
  private long outputSinceNanos = System.nanoTime();

  // Not yet added to the statistics.
  private long states;
  private long transitions;

  /**
   * Whether the visited set may have a state that the output lacks, because something threw in
   * between.
   */
  private boolean isTorn;

  Worker(
      StateSpace space, Visited visited, ParentLog parentLog, Findings findings, Control control) {
    this.space = space;
    this.hasAssumptions = space.semantics().definition.hasAssumptions();
    this.gate = visited.newGate(this::successor);
    this.control = control;
    this.statistics = control.statistics();
    this.parentLog = parentLog.new Writer();
    this.stateChecker = new StateChecker(space, findings, statistics);
  }

  boolean hasWork() {
    return batchAt < batch.size || inputAt < input.length;
  }

  boolean isTorn() {
    return isTorn;
  }

  /** Tells whether it has begun a chunk, and has not counted that as done. */
  boolean hasChunk() {
    return input.count > 0;
  }

  void saveChunk(Packer out) {
    input.write(out);
  }

  boolean knows(int[] state) {
    return gate.contains(space.semantics().fingerprint(state, 0), state);
  }

  /** Adds an initial state, if it is new, to the chunks that follow {@code level}. */
  void addInitial(int[] state, int number, Level level) {
    long fingerprint = space.semantics().fingerprint(state, 0);
    if (space.semantics().assumptions.exclude(state, 0)) {
      stateChecker.checkExcluded(state, 0, ParentLog.ROOT, number);
    } else if (gate.add(fingerprint, state)) {
      int at = beginOutput(state[0], fingerprint, Arrival.UNKNOWN, level);
      System.arraycopy(state, 0, output.states, at, state[0]);
      output.length += state[0];
      parentLog.add(ParentLog.ROOT, number);
      stateChecker.checkNew(output.states, at, 0, ParentLog.ROOT, number);
      statistics.states.incrementAndGet();
    }
  }

  /**
   * Works until the level is done, its allowance is used up, or the search is stopped or must
   * pause.
   */
  void run(Level level) {
    long share = 0;
    try {
      for (boolean hasWorked = false;
          !control.isStopped() && (batchAt < batch.size || nextBatch(level, hasWorked));
          hasWorked = true) {
        control.offerTurn();
        if (level.sealedBy != null) {
          lookBeyond(level);
          continue;
        }
        if (share == 0) {
          share = level.takeShare(SHARE_STATES);
          if (share == 0) {
            return;
          }
        }
        share -= admit((int) Math.min(batch.size, batchAt + share), level);
        if (System.nanoTime() - outputSinceNanos > SLOW_CHUNK_NANOS) {
          flush(level);
        }
      }
    } finally {
      publishStates();
    }
  }

  private boolean nextBatch(Level level, boolean mayPause) {
    if (inputAt == input.length && !nextChunk(level, mayPause)) {
      return false;
    }
    batch.clear();
    batchAt = 0;
    int[] chunk = input.states;
    parents.begin(chunk);
    int at = inputAt;
    int index = inputIndex;
    for (; at < input.length && parents.size < batchStates; at += chunk[at], index++) {
      if (input.arrivals[index] == ChunkBuffer.BLANK) {
        continue;
      }
      indexInChunk[at] = index;
      stateChecker.checkEnd(chunk, at, level.depth, input.firstState + index);
      if ((input.fingerprints[index] & level.unsampledBits) == 0) {
        stateChecker.count(chunk, at, level.unsampledBits + 1);
      }
      parents.add(at, input.fingerprints[index], input.arrivals[index]);
    }
    space.expandAll(parents, batch);
    numberMoves();
    if (batch.hasThrow) {
      reportThrows(level);
    }
    if (hasAssumptions) {
      dropExcluded(level);
    }
    inputAt = at;
    inputIndex = index;
    transitions += batch.transitions;
    batchStates = Math.min(Parents.MAX_SIZE, 1 + BATCH_MOVES * parents.size / (batch.size + 1));
    return true;
  }

  private void numberMoves() {
    if (ordinals.length < batch.size) {
      ordinals = new int[2 * batch.size];
    }
    int[] origins = batch.origins;
    for (int i = 0, last = -1, ordinal = 0; i < batch.size; i++) {
      // Origins only rise, so the mask is 0 exactly at the first move of a state.
      ordinal = (ordinal + 1) & ~((last - origins[i]) >> 31);
      ordinals[i] = ordinal;
      last = origins[i];
    }
  }

  /** Checks the successors that lie outside the assumptions, and takes them out of the batch. */
  private void dropExcluded(Level level) {
    int kept = 0;
    for (int i = 0; i < batch.size; i++) {
      Move move = batch.moves[i];
      if (!move.visible || !space.semantics().assumptions.exclude(successor(i), 0)) {
        ordinals[kept] = ordinals[i];
        batch.copy(i, kept++);
      } else if (level.sealedBy == Stop.DEPTH) {
        level.leftOut = true;
      } else {
        stateChecker.checkExcluded(scratch, level.depth + 1, parentOf(i), ordinals[i]);
      }
    }
    batch.size = kept;
  }

  private long parentOf(int index) {
    return input.firstState + indexInChunk[batch.origins[index]];
  }

  private boolean nextChunk(Level level, boolean mayPause) {
    publishChunk();
    if ((mayPause && !level.leftOut && control.wantsPause()) || !level.chunks.poll(input)) {
      return false;
    }
    if (indexInChunk.length < input.states.length) {
      indexInChunk = new int[input.states.length];
    }
    return true;
  }

  private void reportThrows(Level level) {
    for (int i = 0; i < batch.size; i++) {
      if (batch.moves[i].thrown == null) {
        continue;
      }
      if (level.sealedBy == Stop.DEPTH) {
        level.leftOut = true;
      } else {
        stateChecker.reportThrow(
            input.states,
            batch.origins[i],
            batch.moves[i],
            level.depth + 1,
            parentOf(i),
            ordinals[i]);
      }
    }
  }

  /** Takes the batch up to {@code end}, and returns how many new states that gave. */
  private int admit(int end, Level level) {
    if (fresh.length < batch.size) {
      fresh = new int[2 * batch.size];
    }
    isTorn = true;
    int count = gate.admit(batch, batchAt, end, fresh);
    batchAt = end;
    states += count;
    for (int i = 0; i < count; i++) {
      keep(fresh[i], level);
    }
    isTorn = false;
    return count;
  }

  private void keep(int index, Level level) {
    Move move = batch.moves[index];
    int origin = batch.origins[index];
    long parent = parentOf(index);
    int ordinal = ordinals[index];
    int at =
        beginOutput(
            input.states[origin] + move.growth, batch.fingerprints[index], move.arrival, level);
    output.length = at + space.apply(input.states, origin, move, output.states, at);
    parentLog.add(parent, ordinal);
    // Otherwise the properties say of this state what they said of its parent.
    if (move.visible) {
      stateChecker.checkNew(output.states, at, level.depth + 1, parent, ordinal);
    }
  }

  /** At a bound of depth or states, the search is complete only if every successor is known. */
  private void lookBeyond(Level level) {
    for (; batchAt < batch.size && !level.leftOut; batchAt++) {
      if (!gate.contains(batch.fingerprints[batchAt], successor(batchAt))) {
        level.leftOut = true;
      }
    }
    batchAt = batch.size;
  }

  private int[] successor(int index) {
    int room = input.states[batch.origins[index]] + batch.moves[index].growth;
    if (scratch.length < room) {
      scratch = new int[2 * room];
    }
    space.apply(input.states, batch.origins[index], batch.moves[index], scratch, 0);
    return scratch;
  }

  /** Writes all of a new state but its at most {@code length} ints, and returns where those go. */
  private int beginOutput(int length, long fingerprint, int arrival, Level level) {
    if (output.length + length > Chunk.CAPACITY || output.count == Chunk.MAX_STATES) {
      flush(level);
    }
    output.reserve(output.length + length, output.count + 1);
    output.fingerprints[output.count] = fingerprint;
    output.arrivals[output.count++] = arrival;
    return output.length;
  }

  /** Hands the new states so far to the next level. */
  void flush(Level level) {
    outputSinceNanos = System.nanoTime();
    if (output.count > 0) {
      output.firstState = parentLog.flush();
      level.nextChunks.add(output);
    }
  }

  /**
   * What a chunk adds to these counts waits until it is done, since a checkpoint has it expanded
   * again.
   */
  void publishChunk() {
    publishStates();
    stateChecker.publishCounts();
    statistics.transitions.addAndGet(transitions);
    transitions = 0;
    input.clear();
    inputAt = 0;
    inputIndex = 0;
  }

  private void publishStates() {
    statistics.states.addAndGet(states);
    states = 0;
  }
}
