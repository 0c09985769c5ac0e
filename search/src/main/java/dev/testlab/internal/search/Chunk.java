package dev.testlab.internal.search;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jctools.queues.varhandle.MpmcVarHandleArrayQueue;

/**
 * Some states of one level, each with its fingerprint and {@link Arrival}.
 *
 * <p>A worker fills a chunk's buffer, and the chunk keeps it folded in half, or in four, if all its
 * ints are small enough to share one. Folding is done a whole buffer at a time, by loops that the
 * compiler turns into vector instructions.
 */
final class Chunk {
  /** The ints of a full buffer, which stays in a core's own cache. */
  static final int CAPACITY = 8192;

  static final int MAX_STATES = 640;
  private static final int HALF = CAPACITY / 2;
  private static final int QUARTER = CAPACITY / 4;

  /**
   * Reuses full chunks, by fold. A level outlives the young heap, so they would pile up as garbage.
   */
  static final class Pool {
    /** A chunk waits only from its unpacking to the next packing, unless levels are shrinking. */
    private static final int MAX_FREE = 1_024;

    private final List<Queue<Chunk>> free =
        Stream.<Queue<Chunk>>generate(() -> new MpmcVarHandleArrayQueue<>(MAX_FREE))
            .limit(3)
            .toList();

    void clear() {
      free.forEach(Queue::clear);
    }
  }

  /** How often the buffer is folded in half. */
  private final int folds;

  private final boolean isPooled;
  private final int[] packed;
  private final long[] fingerprints;
  private final int[] arrivals;
  private long firstState;
  private int length;
  private int count;

  private Chunk(int folds, boolean isPooled, int ints, int states) {
    this.folds = folds;
    this.isPooled = isPooled;
    this.packed = new int[ints];
    this.fingerprints = new long[states];
    this.arrivals = new int[states];
  }

  long bytes() {
    return (long) Integer.BYTES * packed.length
        + (long) (Long.BYTES + Integer.BYTES) * arrivals.length;
  }

  /** Moves the content of {@code buffer} into a chunk. */
  static Chunk pack(ChunkBuffer buffer, Pool pool) {
    Chunk chunk;
    if (buffer.length <= QUARTER || buffer.length > CAPACITY) {
      chunk = new Chunk(0, false, buffer.length, buffer.count);
    } else {
      buffer.reserve(CAPACITY, buffer.count);
      Arrays.fill(buffer.states, buffer.length, CAPACITY, 0);
      int folds = foldsAllowed(buffer.states);
      chunk = pool.free.get(folds).poll();
      chunk = chunk != null ? chunk : new Chunk(folds, true, CAPACITY >> folds, MAX_STATES);
    }
    chunk.fold(buffer.states);
    System.arraycopy(buffer.fingerprints, 0, chunk.fingerprints, 0, buffer.count);
    System.arraycopy(buffer.arrivals, 0, chunk.arrivals, 0, buffer.count);
    chunk.firstState = buffer.firstState;
    chunk.length = buffer.length;
    chunk.count = buffer.count;
    buffer.clear();
    return chunk;
  }

  /** Moves the content of this chunk into {@code buffer}. The chunk must not be used again. */
  void unpack(ChunkBuffer buffer, Pool pool) {
    buffer.reserve(packed.length << folds, count);
    unfold(buffer.states);
    System.arraycopy(fingerprints, 0, buffer.fingerprints, 0, count);
    System.arraycopy(arrivals, 0, buffer.arrivals, 0, count);
    buffer.firstState = firstState;
    buffer.length = length;
    buffer.count = count;
    if (isPooled) {
      pool.free.get(folds).offer(this);
    }
  }

  private static int foldsAllowed(int[] states) {
    int bits = 0;
    for (int i = 0; i < QUARTER; i++) {
      bits |= states[i] | states[i + QUARTER] | states[i + HALF] | states[i + HALF + QUARTER];
    }
    return bits >>> 8 == 0 ? 2 : bits >>> 16 == 0 ? 1 : 0;
  }

  private void fold(int[] states) {
    int[] out = packed;
    if (folds == 2) {
      for (int i = 0; i < QUARTER; i++) {
        out[i] =
            states[i]
                | states[i + QUARTER] << 8
                | states[i + HALF] << 16
                | states[i + HALF + QUARTER] << 24;
      }
    } else if (folds == 1) {
      for (int i = 0; i < HALF; i++) {
        out[i] = states[i] | states[i + HALF] << 16;
      }
    } else {
      System.arraycopy(states, 0, out, 0, out.length);
    }
  }

  private void unfold(int[] states) {
    int bits = Integer.SIZE >> folds;
    for (int part = 0; part < 1 << folds; part++) {
      System.arraycopy(packed, 0, states, part * packed.length, packed.length);
      extract(
          states,
          part * packed.length,
          (part + 1) * packed.length,
          part * bits,
          -1 >>> (Integer.SIZE - bits));
    }
  }

  private static void extract(int[] ints, int from, int to, int shift, int mask) {
    for (int i = from; i < to; i++) {
      ints[i] = (ints[i] >>> shift) & mask;
    }
  }
}
