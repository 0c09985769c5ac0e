package dev.testlab.internal.search;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.store.Folder;
import dev.testlab.internal.store.RecordQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The chunks of one level: in memory while the quota lasts, and on disk after that. Threads may add
 * at once, or take at once.
 */
final class Frontier implements AutoCloseable {
  private final Quota quota;
  private final Chunk.Pool pool;
  private final RecordQueue onDisk;
  private final Queue<Chunk> settled = new ConcurrentLinkedQueue<>();
  private final Queue<Chunk> unsettled = new ConcurrentLinkedQueue<>();

  Frontier(Folder folder, Quota quota, Chunk.Pool pool) {
    this.quota = quota;
    this.pool = pool;
    this.onDisk = new RecordQueue(folder);
  }

  boolean isEmpty() {
    return settled.isEmpty() && unsettled.isEmpty() && onDisk.isEmpty();
  }

  /** Returns how many of {@code threads} would get a chunk. */
  int threadsWorth(int threads) {
    return onDisk.isEmpty() ? (int) Math.max(1, settled.stream().limit(threads).count()) : threads;
  }

  /** Empties {@code buffer} into the frontier. */
  void add(ChunkBuffer buffer) {
    if (quota.hasRoomForAChunk()) {
      Chunk chunk = Chunk.pack(buffer, pool);
      quota.queued.addAndGet(chunk.bytes());
      unsettled.add(chunk);
    } else {
      addToDisk(buffer);
    }
  }

  private void addToDisk(ChunkBuffer buffer) {
    buffer.write(buffer.packer);
    buffer.clear();
    onDisk.add(buffer.packer);
  }

  /** Fills {@code buffer} with a settled chunk, or returns false. */
  boolean poll(ChunkBuffer buffer) {
    if (take(settled, buffer)) {
      return true;
    } else if (!onDisk.poll(buffer.unpacker)) {
      return false;
    }
    buffer.read(buffer.unpacker);
    return true;
  }

  private boolean take(Queue<Chunk> chunks, ChunkBuffer buffer) {
    Chunk chunk = chunks.poll();
    if (chunk != null) {
      quota.queued.addAndGet(-chunk.bytes());
      chunk.unpack(buffer, pool);
    }
    return chunk != null;
  }

  /**
   * Takes out, of the states that are not settled, those that a thread's own test finds to be
   * duplicates.
   */
  void dropDuplicates(Supplier<ChunkBuffer.Test> tests, int threads, WorkerPool workerPool) {
    onDisk.revise(
        () -> {
          ChunkBuffer buffer = new ChunkBuffer();
          ChunkBuffer.Test test = tests.get();
          return (record, replacement) -> {
            buffer.read(record);
            if (buffer.blankOut(test)) {
              buffer.write(replacement);
            }
          };
        },
        threads,
        workerPool::run);
    AtomicInteger left = new AtomicInteger(unsettled.size());
    workerPool.run(
        Math.max(1, Math.min(threads, left.get())),
        thread -> {
          ChunkBuffer buffer = new ChunkBuffer();
          ChunkBuffer.Test test = tests.get();
          // What is put back goes to the end of the queue.
          while (left.getAndDecrement() > 0 && take(unsettled, buffer)) {
            if (buffer.blankOut(test)) {
              add(buffer);
            }
          }
        });
  }

  /** Declares that every state so far is new. */
  void settle() {
    onDisk.confirm();
    for (Chunk chunk; (chunk = unsettled.poll()) != null; ) {
      settled.add(chunk);
    }
  }

  /** Moves the chunks, which must be settled, to disk. */
  void spill() {
    for (ChunkBuffer buffer = new ChunkBuffer(); take(settled, buffer); ) {
      addToDisk(buffer);
    }
    onDisk.confirm();
  }

  void save(Packer out) {
    spill();
    onDisk.save(out);
  }

  void restore(Unpacker in) {
    onDisk.restore(in);
  }

  @Override
  public void close() {
    onDisk.close();
  }
}
