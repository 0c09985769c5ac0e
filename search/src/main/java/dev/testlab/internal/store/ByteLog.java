package dev.testlab.internal.store;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * Bytes that are only ever added to. The latest are in memory, and the others in files. Threads
 * share it.
 */
public final class ByteLog {
  private static final int MAX_BLOCK_BYTES = 256 << 10;

  private final Folder folder;

  // Each by the offset of its first byte.
  private final TreeMap<Long, Path> files = new TreeMap<>();
  private final TreeMap<Long, ByteBuffer> blocks = new TreeMap<>();

  private ByteBuffer last = ByteBuffer.allocate(0);
  private long size;

  public ByteLog(Folder folder) {
    this.folder = folder;
  }

  /** Returns the offset of the bytes. */
  public synchronized long append(byte[] bytes) {
    int length = bytes.length;
    if (length > last.remaining()) {
      last = ByteBuffer.allocate(Math.max(length, Math.min(MAX_BLOCK_BYTES, 2 * last.capacity())));
      blocks.put(size, last);
    }
    last.put(bytes);
    size += length;
    return size - length;
  }

  public synchronized long bytesInMemory() {
    return blocks.isEmpty() ? 0 : size - blocks.firstKey();
  }

  /**
   * Returns what one {@link #append} wrote, which was at most {@code most} bytes, and maybe more
   * after it.
   */
  public synchronized byte[] read(long offset, int most) {
    Map.Entry<Long, ByteBuffer> block = blocks.floorEntry(offset);
    if (block != null) {
      int from = (int) (offset - block.getKey());
      return Arrays.copyOfRange(block.getValue().array(), from, from + most);
    }
    Map.Entry<Long, Path> file = requireNonNull(files.floorEntry(offset));
    try (InputStream in = new FileInputStream(file.getValue().toFile())) {
      in.skipNBytes(offset - file.getKey());
      return in.readNBytes(most);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Moves what is in memory to a file. If that fails, it stays. */
  @SuppressWarnings("ByteBufferBackingArray") // Every block is allocated here.
  public synchronized void spill() {
    if (blocks.isEmpty()) {
      return;
    }
    Path file = folder.newFile("log");
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      for (ByteBuffer block : blocks.values()) {
        out.write(block.array(), 0, block.position());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    files.put(blocks.firstKey(), file);
    blocks.clear();
    last = ByteBuffer.allocate(0);
  }

  public synchronized void save(Packer out) {
    spill();
    out.number(size)
        .each(
            files.entrySet(),
            file -> out.number(file.getKey()).text(String.valueOf(file.getValue().getFileName())));
  }

  public synchronized void restore(Unpacker in) {
    size = in.number();
    in.times(() -> files.put(in.number(), folder.adopt(in.text())));
  }
}
