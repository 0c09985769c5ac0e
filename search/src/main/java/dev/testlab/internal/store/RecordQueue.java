package dev.testlab.internal.store;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue of records in files of a few megabytes, each of which is deleted once it has been read.
 * Threads may add at once, or take at once.
 */
public final class RecordQueue implements AutoCloseable {
  private static final int SEGMENT_BYTES = 16 << 20;
  private static final int BUFFER_BYTES = 128 << 10;

  private record Segment(Path file, long bytes) {}

  /** Turns a record into another, or into nothing. */
  public interface Revision {
    void apply(Unpacker record, Packer replacement);
  }

  private final Folder folder;
  private final List<Segment> segments = new ArrayList<>();

  /** The first this many segments are not to be revised. */
  private int finalSegments;

  private @Nullable Path tail;
  private @Nullable DataOutputStream writer;
  private @Nullable DataInputStream reader;
  private long headOffset;

  public RecordQueue(Folder folder) {
    this.folder = folder;
  }

  public synchronized boolean isEmpty() {
    return segments.isEmpty() && writer == null;
  }

  /** Empties {@code record} into the queue. */
  public synchronized void add(Packer record) {
    try {
      if (writer == null) {
        tail = folder.newFile("queue");
        writer =
            new DataOutputStream(
                new BufferedOutputStream(new FileOutputStream(tail.toFile()), BUFFER_BYTES));
      }
      record.drainTo(writer);
      if (writer.size() >= SEGMENT_BYTES) {
        seal();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void seal() {
    if (writer != null) {
      try (DataOutputStream full = writer) {
        writer = null;
        segments.add(new Segment(requireNonNull(tail), full.size()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Returns false if the queue is empty. */
  public synchronized boolean poll(Unpacker record) {
    seal();
    if (segments.isEmpty()) {
      return false;
    }
    Segment head = segments.get(0);
    try {
      if (reader == null) {
        reader =
            new DataInputStream(
                new BufferedInputStream(new FileInputStream(head.file().toFile()), BUFFER_BYTES));
        reader.skipNBytes(headOffset);
      }
      headOffset += record.fillFrom(reader);
      if (headOffset == head.bytes()) {
        reader.close();
        reader = null;
        headOffset = 0;
        folder.release(segments.remove(0).file());
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes the records so far final. */
  public synchronized void confirm() {
    seal();
    finalSegments = segments.size();
  }

  /**
   * Revises the records that are not final, while nobody else uses the queue. Each thread gets a
   * revision of its own.
   */
  public void revise(Supplier<Revision> revisions, int threads, SortedRuns.Parallel parallel) {
    seal();
    List<Segment> open = segments.subList(finalSegments, segments.size());
    Queue<Segment> waiting = new ConcurrentLinkedQueue<>(open);
    open.clear();
    parallel.run(
        Math.max(1, Math.min(threads, waiting.size())),
        thread -> {
          Revision revision = revisions.get();
          Unpacker record = new Unpacker();
          Packer replacement = new Packer();
          for (Segment segment; (segment = waiting.poll()) != null; ) {
            try (RecordQueue old = new RecordQueue(folder)) {
              old.segments.add(segment);
              while (old.poll(record)) {
                revision.apply(record, replacement);
                if (replacement.size() > 0) {
                  add(replacement);
                }
              }
            }
          }
        });
  }

  public synchronized void save(Packer out) {
    confirm();
    out.number(headOffset)
        .each(
            segments,
            segment ->
                out.text(String.valueOf(segment.file().getFileName())).number(segment.bytes()));
  }

  public synchronized void restore(Unpacker in) {
    headOffset = in.number();
    segments.addAll(in.list(() -> new Segment(folder.adopt(in.text()), in.number())));
    confirm();
  }

  @Override
  public synchronized void close() {
    for (Closeable stream :
        Stream.<Closeable>concat(Stream.ofNullable(reader), Stream.ofNullable(writer)).toList()) {
      try {
        stream.close();
      } catch (IOException e) {
        // Nobody will read what could not be written.
      }
    }
    reader = null;
    writer = null;
  }
}
