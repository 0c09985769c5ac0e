package dev.testlab.internal.search;

import dev.testlab.internal.hashing.Registry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Remembers how each state was first reached, in about two bytes: its parent, and which of the
 * parent's moves. States of one chunk have neighbouring parents, so only the difference is kept.
 */
final class Trail {
  /** The parent of an initial state, whose move is then its number among the initial states. */
  static final long ROOT = -1;

  private static final int INDEX_BITS = 16;
  private static final int MAX_ENTRY_BYTES = 15;

  private final Registry<byte[]> segments = new Registry<>(byte[][]::new);

  /** Collects the entries of one chunk. Hot. */
  final class Writer {
    private byte[] bytes = new byte[64];
    private int size;
    private long lastParent;

    void add(long parent, int move) {
      if (size + MAX_ENTRY_BYTES > bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * bytes.length);
      }
      long difference = parent - lastParent;
      lastParent = parent;
      put((difference << 1) ^ (difference >> 63));
      put(move);
    }

    private void put(long value) {
      long rest = value;
      for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
        bytes[size++] = (byte) (rest | 0x80);
      }
      bytes[size++] = (byte) rest;
    }

    /** Stores the entries so far, and returns the number of the first one's state. */
    long flush() {
      byte[] segment = Arrays.copyOf(bytes, size);
      size = 0;
      lastParent = 0;
      return (long) segments.add(segment) << INDEX_BITS;
    }
  }

  /** Returns the number of an initial state, then the moves that lead from it to {@code state}. */
  List<Integer> pathTo(long state) {
    List<Integer> path = new ArrayList<>();
    for (long current = state; current != ROOT; ) {
      ByteBuffer entries = ByteBuffer.wrap(segments.items()[(int) (current >>> INDEX_BITS)]);
      long parent = 0;
      long move = 0;
      for (long index = current & ((1 << INDEX_BITS) - 1); index >= 0; index--) {
        long difference = next(entries);
        parent += (difference >>> 1) ^ -(difference & 1);
        move = next(entries);
      }
      path.add((int) move);
      current = parent;
    }
    Collections.reverse(path);
    return path;
  }

  private static long next(ByteBuffer entries) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = entries.get();
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
  }
}
