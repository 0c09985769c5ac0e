package dev.testlab.internal.search;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;

/**
 * Some states of one level, packed at one, two or four bytes an int, whichever their largest needs.
 */
final class Chunk {
  /** The ints of a full chunk. Unpacked, it stays in a core's own cache. */
  static final int CAPACITY = 8192;

  /** The number of the first state in the {@link Trail}; the others follow it. */
  final long firstState;

  private final Object packed;
  private final int length;

  /**
   * Reuses the arrays of full chunks. A level outlives the young heap, so they would pile up as
   * garbage.
   */
  static final class Pool {
    private final Queue<byte[]> bytes = new ConcurrentLinkedQueue<>();
    private final Queue<char[]> chars = new ConcurrentLinkedQueue<>();
    private final Queue<int[]> ints = new ConcurrentLinkedQueue<>();
  }

  Chunk(int[] states, int length, long firstState, Pool pool) {
    this.firstState = firstState;
    this.length = length;
    int bits = 0;
    for (int i = 0; i < length; i++) {
      bits |= states[i];
    }
    int size = length > CAPACITY / 2 ? Math.max(length, CAPACITY) : length;
    if (bits >>> Byte.SIZE == 0) {
      byte[] narrow = take(pool.bytes, size, byte[]::new);
      for (int i = 0; i < length; i++) {
        narrow[i] = (byte) states[i];
      }
      packed = narrow;
    } else if (bits >>> Character.SIZE == 0) {
      char[] narrow = take(pool.chars, size, char[]::new);
      for (int i = 0; i < length; i++) {
        narrow[i] = (char) states[i];
      }
      packed = narrow;
    } else {
      packed = take(pool.ints, size, int[]::new);
      System.arraycopy(states, 0, packed, 0, length);
    }
  }

  int length() {
    return length;
  }

  /** Unpacks into {@code states}, and gives the chunk's memory back. */
  void drainTo(int[] states, Pool pool) {
    if (packed instanceof byte[] narrow) {
      for (int i = 0; i < length; i++) {
        states[i] = narrow[i] & 0xFF;
      }
      giveBack(pool.bytes, narrow, narrow.length);
    } else if (packed instanceof char[] narrow) {
      for (int i = 0; i < length; i++) {
        states[i] = narrow[i];
      }
      giveBack(pool.chars, narrow, narrow.length);
    } else {
      int[] wide = (int[]) packed;
      System.arraycopy(wide, 0, states, 0, length);
      giveBack(pool.ints, wide, wide.length);
    }
  }

  private static <A> A take(Queue<A> free, int size, IntFunction<A> create) {
    A array = size == CAPACITY ? free.poll() : null;
    return array != null ? array : create.apply(size);
  }

  private static <A> void giveBack(Queue<A> free, A array, int size) {
    if (size == CAPACITY) {
      free.add(array);
    }
  }
}
