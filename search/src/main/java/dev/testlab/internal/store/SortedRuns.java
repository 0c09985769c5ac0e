package dev.testlab.internal.store;

import dev.testlab.internal.hashing.FingerprintSet;
import dev.testlab.internal.hashing.Keys;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** The fingerprints that are on disk. Each is in exactly one run. */
public final class SortedRuns {
  private static final int RUNS_PER_SHARD = 48;

  /** A shard needs buffers of about two pages. */
  private static final int MIN_PAGES_PER_SHARD = 4;

  /** Runs tasks, numbered from 0, on a thread each, and waits for them. */
  public interface Parallel {
    void run(int count, IntConsumer task);
  }

  /** What one thread needs to move pages to disk. */
  private static final class Tools {
    final Keys keys = new Keys();
    final Sieve sieve;
    final ByteBuffer span;

    Tools(int width) {
      sieve = new Sieve(width);
      span = SortedRun.newSpan(width);
    }
  }

  private final Folder folder;
  private final int width;
  private final List<SortedRun> runs = new ArrayList<>();
  private final Queue<Tools> idleTools = new ConcurrentLinkedQueue<>();

  public SortedRuns(Folder folder, boolean isWide) {
    this.folder = folder;
    this.width = isWide ? 2 : 1;
  }

  public long size() {
    return runs.stream().mapToLong(run -> run.size).sum();
  }

  /** Forgets all, and takes a copy of {@code set}. */
  public void replaceBy(FingerprintSet set, int threads, Parallel parallel) {
    runs.forEach(run -> folder.release(run.file));
    runs.clear();
    add(set, false, threads, parallel);
  }

  /**
   * Takes the new fingerprints out of {@code set}, and returns how many that leaves: those that
   * were here already.
   */
  public long takeNew(FingerprintSet set, int threads, Parallel parallel) {
    return add(set, true, threads, parallel);
  }

  private long add(FingerprintSet set, boolean removes, int threads, Parallel parallel) {
    int shards = Math.max(1, Math.min(threads, set.pageCount() / MIN_PAGES_PER_SHARD));
    List<SortedRun> before = List.copyOf(runs);
    AtomicLong known = new AtomicLong();
    parallel.run(
        shards,
        shard ->
            withTools(
                tools -> {
                  Path file = folder.newFile("run");
                  try (SortedRun.Writer writer = new SortedRun.Writer(file, width, tools.span)) {
                    for (int page = shard * set.pageCount() / shards;
                        page < (shard + 1) * set.pageCount() / shards;
                        page++) {
                      set.sorted(page, tools.keys);
                      tools.sieve.sift(tools.keys, before);
                      if (removes) {
                        set.clear(page);
                      }
                      sortOut(tools.keys, tools.sieve.known, set, writer);
                      known.addAndGet(tools.sieve.known.cardinality());
                    }
                    keep(writer.finish());
                  }
                  return true;
                }));
    while (runs.size() > RUNS_PER_SHARD * shards) {
      withTools(this::mergeSmallest);
    }
    return known.get();
  }

  private static void sortOut(Keys keys, BitSet known, FingerprintSet set, SortedRun.Writer writer)
      throws IOException {
    for (int i = 0; i < keys.size; i++) {
      if (known.get(i)) {
        set.add(keys.keys[i], keys.check(i));
      } else {
        writer.add(keys.keys[i], keys.check(i));
      }
    }
  }

  private synchronized void keep(SortedRun run) {
    if (run.size > 0) {
      runs.add(run);
    } else {
      folder.release(run.file);
    }
  }

  private boolean mergeSmallest(Tools tools) throws IOException {
    runs.sort(Comparator.comparingLong(run -> run.size));
    List<SortedRun> pair = List.copyOf(runs.subList(0, 2));
    ByteBuffer spans = ByteBuffer.allocate(tools.span.capacity());
    try (SortedRun.Writer writer = new SortedRun.Writer(folder.newFile("run"), width, tools.span);
        SortedRun.Cursor one = pair.get(0).new Cursor(spans.order(ByteOrder.LITTLE_ENDIAN));
        SortedRun.Cursor other =
            pair.get(1)
            .new Cursor(ByteBuffer.allocate(spans.capacity()).order(ByteOrder.LITTLE_ENDIAN))) {
      for (boolean hasOne = one.advance(), hasOther = other.advance(); hasOne || hasOther; ) {
        if (hasOne && (!hasOther || one.key < other.key)) {
          writer.add(one.key, one.check);
          hasOne = one.advance();
        } else {
          writer.add(other.key, other.check);
          hasOther = other.advance();
        }
      }
      keep(writer.finish());
    }
    pair.forEach(run -> folder.release(run.file));
    return runs.removeAll(pair);
  }

  /** Threads may ask at once, while nobody adds. */
  public boolean contains(long fingerprint, long check) {
    return withTools(
        tools -> {
          tools.sieve.sift(Keys.of(fingerprint, check, width > 1), runs);
          return !tools.sieve.known.isEmpty();
        });
  }

  /** {@code set} must have room for all. */
  public void copyTo(FingerprintSet set) {
    withTools(
        tools -> {
          for (SortedRun run : runs) {
            try (SortedRun.Cursor cursor = run.new Cursor(tools.span)) {
              while (cursor.advance()) {
                set.add(cursor.key, cursor.check);
              }
            }
          }
          return true;
        });
  }

  private interface Work {
    boolean with(Tools tools) throws IOException;
  }

  private boolean withTools(Work work) {
    Tools tools = Objects.requireNonNullElseGet(idleTools.poll(), () -> new Tools(width));
    try {
      return work.with(tools);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      idleTools.add(tools);
    }
  }

  public void save(Packer out) {
    out.each(runs, run -> run.save(out));
  }

  public void restore(Unpacker in) {
    runs.addAll(in.list(() -> SortedRun.restore(in, folder, width)));
  }
}
