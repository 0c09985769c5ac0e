package dev.testlab.internal.store;

import dev.testlab.internal.hashing.Keys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds which of some sorted keys are in sorted runs, by reading each run from front to back. A run
 * mostly has far more keys than the sieve, so a bitmap turns nearly all of them away with one
 * well-predicted branch. Hot; for one thread at a time.
 */
final class Sieve {
  private static final int BITS_PER_KEY = 32;

  /** The indexes of the keys that a run has. */
  final BitSet known = new BitSet();

  private final ByteBuffer span;
  private Keys keys = new Keys();
  private long[] bitmap = {};
  private int shift;

  Sieve(int width) {
    this.span = SortedRun.newSpan(width);
  }

  void sift(Keys candidates, List<SortedRun> runs) throws IOException {
    keys = candidates;
    known.clear();
    if (keys.size == 0 || runs.isEmpty()) {
      return;
    }
    fillBitmap();
    for (SortedRun run : runs) {
      if (run.firstKeys[0] <= keys.keys[keys.size - 1]) {
        try (FileChannel channel = FileChannel.open(run.file)) {
          sift(run, channel);
        }
      }
    }
  }

  private void fillBitmap() {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(BITS_PER_KEY * keys.size);
    long lowest = keys.keys[0];
    shift =
        Math.max(
            0, Long.SIZE - Long.numberOfLeadingZeros(keys.keys[keys.size - 1] - lowest) - bits);
    int words = 1 << (bits - 6);
    bitmap = words <= bitmap.length ? bitmap : new long[words];
    Arrays.fill(bitmap, 0, words, 0);
    for (int i = 0; i < keys.size; i++) {
      long bit = (keys.keys[i] - lowest) >>> shift;
      bitmap[(int) (bit >>> 6)] |= 1L << bit;
    }
  }

  private void sift(SortedRun run, FileChannel channel) throws IOException {
    long[] firstKeys = run.firstKeys;
    for (int block = 0, at = keys.lowerBound(firstKeys[0], 0); at < keys.size; ) {
      block = Math.max(block, run.blockOf(keys.keys[at]));
      int end = block + 1;
      int next = at;
      for (; end < firstKeys.length; end++) {
        next = keys.lowerBound(firstKeys[end], next);
        if (end - block == SortedRun.SPAN_BLOCKS
            || next == keys.size
            || (end + 1 < firstKeys.length && keys.keys[next] > firstKeys[end + 1])) {
          break;
        }
      }
      run.read(channel, block, end, span);
      scan(at, run.width * Long.BYTES);
      block = end;
      at = end == firstKeys.length ? keys.size : next;
    }
  }

  private void scan(int from, int stride) {
    long lowest = keys.keys[0];
    long highest = keys.keys[keys.size - 1];
    for (int offset = 0, end = span.limit(), at = from; offset < end; offset += stride) {
      long key = span.getLong(offset);
      long bit = (key - lowest) >>> shift;
      if (key >= lowest && key <= highest && (bitmap[(int) (bit >>> 6)] & 1L << bit) != 0) {
        at = keys.lowerBound(key, at);
        for (int i = at; i < keys.size && keys.keys[i] == key; i++) {
          if (stride == Long.BYTES || keys.checks[i] == span.getLong(offset + Long.BYTES)) {
            known.set(i);
          }
        }
      }
    }
  }
}
