package dev.testlab.internal.hashing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A set of 64-bit fingerprints at 10 to 20 bytes each. Hot: it works on primitives only.
 *
 * <p>The top bits of a fingerprint pick a page, and the low bits a slot for linear probing within
 * it. Threads add by compare-and-set. The set grows only while nobody adds: each page then splits
 * by the next bit into itself and one new page. So growing never holds two tables at once, leaves
 * no garbage, and is shared among threads.
 */
public final class FingerprintSet {
  private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);

  /** With its header a page stays within 8 MB, and so wastes no region of a G1 heap. */
  private static final int FULL_PAGE_SLOTS = (1 << 20) - 8;

  private static final int SLOTS_PER_LINE = 8;
  private static final int FIRST_PAGE_SLOTS = 256;
  private static final int SMALL_PAGE_GROWTH = 4;
  private static final double MAX_LOAD = 0.8;

  /** Stands for the fingerprint 0, which marks a free slot. */
  private static final long ZERO = 0x9E3779B97F4A7C15L;

  private final int fullPageSlots;
  private long[][] pages;
  private int pageBits;

  public FingerprintSet() {
    this(FULL_PAGE_SLOTS);
  }

  FingerprintSet(int fullPageSlots) {
    this.fullPageSlots = fullPageSlots;
    this.pages = new long[][] {new long[FIRST_PAGE_SLOTS]};
  }

  /** Returns how many fingerprints the set may hold before it must grow. The caller counts. */
  public long capacity() {
    return (long) (MAX_LOAD * pages[0].length * pages.length);
  }

  /** Returns the memory that the next {@link #grow} will take. */
  public long growthBytes() {
    return (long) Long.BYTES
        * (pages[0].length < fullPageSlots ? nextPageSlots() : (long) fullPageSlots * pages.length);
  }

  /** One thread's way to add fingerprints in batches. */
  public final class Batcher {
    private int[] pageIndexes = {};
    private int[] homes = {};

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads that feed it.
    private long loaded;

    /**
     * Adds the fingerprints at the first {@code count} of {@code indexes}. Leaves there only the
     * indexes of the new ones, and returns their count.
     */
    public int addAll(long[] fingerprints, int[] indexes, int count) {
      if (homes.length < count) {
        homes = new int[2 * count];
        pageIndexes = new int[2 * count];
      }
      int lastLine = pages[0].length - SLOTS_PER_LINE;
      for (int i = 0; i < count; i++) {
        pageIndexes[i] = pageIndex(fingerprints[indexes[i]]);
        homes[i] = Math.min(home(fingerprints[indexes[i]], pages[0]), lastLine);
      }
      loaded = load(pages, pageIndexes, homes, count);
      int fresh = 0;
      for (int i = 0; i < count; i++) {
        if (add(fingerprints[indexes[i]])) {
          indexes[fresh++] = indexes[i];
        }
      }
      return fresh;
    }
  }

  /**
   * Brings the slots that will be probed into the cache. The shorter this loop, the more misses
   * overlap.
   */
  private static long load(long[][] pages, int[] pageIndexes, int[] homes, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      long[] page = pages[pageIndexes[i]];
      sum += page[homes[i]] + page[homes[i] + SLOTS_PER_LINE - 1];
    }
    return sum;
  }

  /**
   * Returns true if the fingerprint is new. Of threads that add the same one, exactly one gets
   * true.
   */
  public boolean add(long fingerprint) {
    long key = fingerprint == 0 ? ZERO : fingerprint;
    long[] page = pageOf(key);
    for (int index = home(key, page); ; index = next(index, page)) {
      // A slot is written once, so a stale read is a 0, which the exchange corrects.
      long found = page[index];
      if (found == 0 && (found = (long) SLOTS.compareAndExchange(page, index, 0L, key)) == 0) {
        return true;
      }
      if (found == key) {
        return false;
      }
    }
  }

  /** May be called only while nobody adds. */
  public boolean contains(long fingerprint) {
    long key = fingerprint == 0 ? ZERO : fingerprint;
    long[] page = pageOf(key);
    int index = home(key, page);
    while (page[index] != key && page[index] != 0) {
      index = next(index, page);
    }
    return page[index] == key;
  }

  /**
   * Grows the set. {@code onEveryThread} runs a task on one or more threads, and waits for them.
   */
  public void grow(Consumer<Runnable> onEveryThread) {
    if (pages[0].length < fullPageSlots) {
      long[] larger = new long[nextPageSlots()];
      for (long key : pages[0]) {
        if (key != 0) {
          place(key, larger);
        }
      }
      pages[0] = larger;
      return;
    }
    long[][] halves = new long[2 * pages.length][];
    AtomicInteger nextPage = new AtomicInteger();
    onEveryThread.accept(
        () -> {
          long[] keys = new long[fullPageSlots];
          for (int page; (page = nextPage.getAndIncrement()) < pages.length; ) {
            split(page, keys, halves);
          }
        });
    pages = halves;
    pageBits++;
  }

  private void split(int index, long[] keys, long[][] halves) {
    long[] page = pages[index];
    int count = 0;
    for (long key : page) {
      keys[count] = key;
      count += (int) ((key | -key) >>> 63); // Adds 1 unless key is 0, with no branch to mispredict.
    }
    Arrays.fill(page, 0);
    halves[2 * index] = page;
    halves[2 * index + 1] = new long[fullPageSlots];
    for (int i = 0; i < count; i++) {
      place(keys[i], halves[(int) (keys[i] >>> (63 - pageBits))]);
    }
  }

  private int nextPageSlots() {
    return Math.min(fullPageSlots, SMALL_PAGE_GROWTH * pages[0].length);
  }

  private long[] pageOf(long key) {
    return pages[pageIndex(key)];
  }

  private int pageIndex(long key) {
    // Two shifts, because one by 64 would shift by nothing.
    return (int) (key >>> 1 >>> (63 - pageBits));
  }

  private static void place(long key, long[] page) {
    int index = home(key, page);
    while (page[index] != 0) {
      index = next(index, page);
    }
    page[index] = key;
  }

  private static int home(long key, long[] page) {
    return (int) (((key & 0xFFFFFFFFL) * page.length) >>> Integer.SIZE);
  }

  private static int next(int index, long[] page) {
    return index + 1 == page.length ? 0 : index + 1;
  }
}
