package dev.testlab.internal.store;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * A file of fingerprints in order, each followed by its check if they are wide. Memory keeps the
 * first key of each block, so that a small level reads only the blocks that matter to it.
 */
final class SortedRun {
  static final int BLOCK_KEYS = 1_024;

  /** How many blocks one read takes at most. */
  static final int SPAN_BLOCKS = 32;

  final Path file;
  final long size;
  final int width;
  final long[] firstKeys;

  private SortedRun(Path file, long size, int width, long[] firstKeys) {
    this.file = file;
    this.size = size;
    this.width = width;
    this.firstKeys = firstKeys;
  }

  static ByteBuffer newSpan(int width) {
    return ByteBuffer.allocateDirect(SPAN_BLOCKS * BLOCK_KEYS * width * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Takes keys in order. */
  static final class Writer implements AutoCloseable {
    private final Path file;
    private final int width;
    private final FileChannel channel;
    private final ByteBuffer span;
    private long[] firstKeys = new long[16];
    private long size;

    Writer(Path file, int width, ByteBuffer span) throws IOException {
      this.file = file;
      this.width = width;
      this.span = span.clear();
      this.channel = FileChannel.open(file, StandardOpenOption.WRITE);
    }

    /** Hot. */
    void add(long key, long check) throws IOException {
      if (size % BLOCK_KEYS == 0) {
        beginBlock(key);
      }
      span.putLong(key);
      if (width > 1) {
        span.putLong(check);
      }
      size++;
    }

    private void beginBlock(long key) throws IOException {
      int block = (int) (size / BLOCK_KEYS);
      firstKeys = block < firstKeys.length ? firstKeys : Arrays.copyOf(firstKeys, 2 * block);
      firstKeys[block] = key;
      if (!span.hasRemaining()) {
        flush();
      }
    }

    private void flush() throws IOException {
      for (span.flip(); span.hasRemaining(); ) {
        channel.write(span);
      }
      span.clear();
    }

    SortedRun finish() throws IOException {
      flush();
      return new SortedRun(
          file,
          size,
          width,
          Arrays.copyOf(firstKeys, (int) ((size + BLOCK_KEYS - 1) / BLOCK_KEYS)));
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  /** Goes through all the keys, in order. */
  final class Cursor implements AutoCloseable {
    long key;
    long check;

    private final FileChannel channel;
    private final ByteBuffer span;
    private int nextBlock;

    Cursor(ByteBuffer span) throws IOException {
      this.span = span.limit(0);
      this.channel = FileChannel.open(file);
    }

    boolean advance() throws IOException {
      if (!span.hasRemaining()) {
        if (nextBlock >= firstKeys.length) {
          return false;
        }
        read(channel, nextBlock, nextBlock + SPAN_BLOCKS, span);
        nextBlock += SPAN_BLOCKS;
      }
      key = span.getLong();
      check = width > 1 ? span.getLong() : 0;
      return true;
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  /** Fills {@code span} with the blocks {@code from..to}. */
  void read(FileChannel channel, int from, int to, ByteBuffer span) throws IOException {
    long first = (long) from * BLOCK_KEYS;
    span.clear().limit((int) (Math.min(size, (long) to * BLOCK_KEYS) - first) * width * Long.BYTES);
    while (span.hasRemaining()) {
      if (channel.read(span, first * width * Long.BYTES + span.position()) < 0) {
        throw new EOFException(file + " has been cut short");
      }
    }
    span.flip();
  }

  /**
   * Returns the first block that may hold {@code key}. Wide keys can repeat, across the end of a
   * block too.
   */
  int blockOf(long key) {
    int found = Arrays.binarySearch(firstKeys, key);
    int block = found >= 0 ? found : -found - 2;
    while (block > 0 && firstKeys[block] == key) {
      block--;
    }
    return Math.max(0, block);
  }

  void save(Packer out) {
    out.text(String.valueOf(file.getFileName())).number(size).number(firstKeys.length);
    for (long key : firstKeys) {
      out.fixed(key);
    }
  }

  static SortedRun restore(Unpacker in, Folder folder, int width) {
    SortedRun run =
        new SortedRun(folder.adopt(in.text()), in.number(), width, new long[in.count()]);
    Arrays.setAll(run.firstKeys, block -> in.fixed());
    return run;
  }
}
