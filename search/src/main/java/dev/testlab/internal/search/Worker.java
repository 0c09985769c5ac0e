package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.space.MoveList;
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

  final StateSpace space;
  private final Control control;
  private final Statistics statistics;
  private final ParentLog.Writer parentLog;
  private final StateChecker stateChecker;
  private final Visited.Gate gate;

  // The chunk being expanded. The two arrays beside it are indexed like it, by where a state
  // starts.
  private final ChunkBuffer input = new ChunkBuffer();
  private int[] indexInChunk = {};
  private int[] firstMove = {};
  private int inputAt;
  private int inputIndex;

  private final MoveList batch = new MoveList();
  private int batchAt;
  private int[] fresh = {};
  private int[] scratch = {};

  private final ChunkBuffer output = new ChunkBuffer();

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
    if (gate.add(fingerprint, state)) {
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
    int at = inputAt;
    int index = inputIndex;
    int[] parents = input.states;
    for (; at < input.length && batch.size < BATCH_MOVES; at += parents[at], index++) {
      if (input.arrivals[index] == ChunkBuffer.BLANK) {
        continue;
      }
      indexInChunk[at] = index;
      firstMove[at] = batch.size;
      stateChecker.checkEnd(parents, at, level.depth, input.firstState + index);
      if ((input.fingerprints[index] & level.unsampledBits) == 0) {
        stateChecker.count(parents, at, level.unsampledBits + 1);
      }
      space.expand(parents, at, input.fingerprints[index], input.arrivals[index], batch);
    }
    inputAt = at;
    inputIndex = index;
    transitions += batch.transitions;

    if (batch.hasThrow) {
      reportThrows(level);
    }
    return true;
  }

  private boolean nextChunk(Level level, boolean mayPause) {
    publishChunk();
    if ((mayPause && !level.leftOut && control.wantsPause()) || !level.chunks.poll(input)) {
      return false;
    }
    if (indexInChunk.length < input.states.length) {
      indexInChunk = new int[input.states.length];
      firstMove = new int[input.states.length];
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
        int origin = batch.origins[i];
        stateChecker.reportThrow(
            input.states,
            origin,
            batch.moves[i],
            level.depth + 1,
            input.firstState + indexInChunk[origin],
            i - firstMove[origin]);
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
    long parent = input.firstState + indexInChunk[origin];
    int ordinal = index - firstMove[origin];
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
