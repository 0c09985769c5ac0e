package dev.testlab.internal.hashing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A set of 64-bit fingerprints at 10 to 20 bytes each. A wide one keeps 64 more bits of each, its
 * check. Hot: it works on primitives only.
 *
 * <p>The top bits of a fingerprint pick a page, and the next bits a slot for linear probing within
 * it, so the set is always nearly sorted. Threads add by compare-and-set. The set grows only while
 * nobody adds: each page then splits by the next bit into itself and one new page. So growing never
 * holds two tables at once, leaves no garbage, and is shared among threads.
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

  public final boolean isWide;
  private final int fullPageSlots;
  private long[][] pages;

  /** Like the pages, but each is empty unless the set is wide. */
  private long[][] checks;

  private int pageBits;

  public FingerprintSet(boolean isWide) {
    this(isWide, FULL_PAGE_SLOTS);
  }

  FingerprintSet(boolean isWide, int fullPageSlots) {
    this.isWide = isWide;
    this.fullPageSlots = fullPageSlots;
    this.pages = new long[][] {new long[FIRST_PAGE_SLOTS]};
    this.checks = new long[][] {newChecks(FIRST_PAGE_SLOTS)};
  }

  /** Empties the set, and makes it as small as a new one. */
  public void shrink() {
    pages = new long[][] {new long[FIRST_PAGE_SLOTS]};
    checks = new long[][] {newChecks(FIRST_PAGE_SLOTS)};
    pageBits = 0;
  }

  /** Returns how many fingerprints the set may hold before it must grow. The caller counts. */
  public long capacity() {
    return (long) (MAX_LOAD * pages[0].length * pages.length);
  }

  public long bytes() {
    return (long) Long.BYTES * (pages[0].length + checks[0].length) * pages.length;
  }

  /** Returns the bytes after the next {@link #grow}, at most. */
  public long grownBytes() {
    return bytes() * (pages[0].length < fullPageSlots ? SMALL_PAGE_GROWTH : 2);
  }

  /** One thread's way to add fingerprints in batches, to a set that is not wide. */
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
      long[] first = pages[0];
      for (int i = 0; i < count; i++) {
        long key = keyOf(fingerprints[indexes[i]]);
        pageIndexes[i] = pageIndex(key);
        homes[i] = home(key, first);
      }
      loaded = load(pages, pageIndexes, homes, count);
      int fresh = 0;
      for (int i = 0; i < count; i++) {
        if (add(keyOf(fingerprints[indexes[i]]), pages[pageIndexes[i]], homes[i])) {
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
    int last = pages[0].length - 1;
    for (int i = 0; i < count; i++) {
      long[] page = pages[pageIndexes[i]];
      sum += page[homes[i]] + page[Math.min(last, homes[i] + SLOTS_PER_LINE - 1)];
    }
    return sum;
  }

  private static boolean add(long key, long[] page, int home) {
    for (int index = home; ; index = next(index, page)) {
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

  /**
   * Returns true if the fingerprint is new. Of threads that add the same one, exactly one gets
   * true. Only a wide set looks at {@code check}.
   */
  public boolean add(long fingerprint, long check) {
    long key = keyOf(fingerprint);
    long[] page = pages[pageIndex(key)];
    if (!isWide) {
      return add(key, page, home(key, page));
    }
    long[] beside = checks[pageIndex(key)];
    for (int index = home(key, page); ; index = next(index, page)) {
      long found = page[index];
      if (found == 0 && (found = (long) SLOTS.compareAndExchange(page, index, 0L, key)) == 0) {
        SLOTS.setRelease(beside, index, keyOf(check));
        return true;
      }
      if (found == key && awaitCheck(beside, index) == keyOf(check)) {
        return false;
      }
    }
  }

  private static long awaitCheck(long[] beside, int index) {
    long check;
    while ((check = (long) SLOTS.getAcquire(beside, index)) == 0) {
      Thread.onSpinWait();
    }
    return check;
  }

  /** May be called only while nobody adds. */
  public boolean contains(long fingerprint, long check) {
    long key = keyOf(fingerprint);
    long[] page = pages[pageIndex(key)];
    for (int index = home(key, page); page[index] != 0; index = next(index, page)) {
      if (page[index] == key && (!isWide || checks[pageIndex(key)][index] == keyOf(check))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Grows the set. {@code onEveryThread} runs a task on one or more threads, and waits for them.
   */
  public void grow(Consumer<Runnable> onEveryThread) {
    if (pages[0].length < fullPageSlots) {
      Keys keys = new Keys();
      copy(0, keys);
      pages[0] = new long[Math.min(fullPageSlots, SMALL_PAGE_GROWTH * pages[0].length)];
      checks[0] = newChecks(pages[0].length);
      place(keys, pages, checks, 0);
      return;
    }
    long[][] halves = new long[2 * pages.length][];
    long[][] checkHalves = new long[halves.length][];
    AtomicInteger nextPage = new AtomicInteger();
    onEveryThread.accept(
        () -> {
          Keys keys = new Keys();
          for (int page; (page = nextPage.getAndIncrement()) < pages.length; ) {
            copy(page, keys);
            clear(page);
            halves[2 * page] = pages[page];
            halves[2 * page + 1] = new long[fullPageSlots];
            checkHalves[2 * page] = checks[page];
            checkHalves[2 * page + 1] = newChecks(fullPageSlots);
            place(keys, halves, checkHalves, pageBits + 1);
          }
        });
    pages = halves;
    checks = checkHalves;
    pageBits++;
  }

  /** Every key of a page is below all those of the next. */
  public int pageCount() {
    return pages.length;
  }

  /** Puts the content of a page into {@code out}, while nobody adds to that page. */
  public void sorted(int page, Keys out) {
    copy(page, out);
    out.sort();
  }

  public void clear() {
    for (int page = 0; page < pages.length; page++) {
      clear(page);
    }
  }

  public void clear(int page) {
    Arrays.fill(pages[page], 0);
    Arrays.fill(checks[page], 0);
  }

  private void copy(int index, Keys out) {
    long[] page = pages[index];
    if (out.keys.length < page.length) {
      out.keys = new long[page.length];
      out.checks = newChecks(page.length);
    }
    // Keys that went round from the last slots to the first belong at the end.
    int free = 0;
    while (page[free] != 0) {
      free++;
    }
    out.size = 0;
    copyFirstSlots(index, free, false, out);
    int count = out.size;
    for (int slot = free; slot < page.length; slot++) {
      long key = page[slot];
      out.keys[count] = key;
      if (isWide) {
        out.checks[count] = checks[index][slot];
      }
      count += (int) ((key | -key) >>> 63); // Adds 1 unless key is 0, with no branch to mispredict.
    }
    out.size = count;
    copyFirstSlots(index, free, true, out);
  }

  private void copyFirstSlots(int index, int end, boolean thoseThatWentRound, Keys out) {
    for (int slot = 0; slot < end; slot++) {
      if ((home(pages[index][slot], pages[index]) > slot) == thoseThatWentRound) {
        if (isWide) {
          out.checks[out.size] = checks[index][slot];
        }
        out.keys[out.size++] = pages[index][slot];
      }
    }
  }

  private void place(Keys keys, long[][] targets, long[][] targetChecks, int bits) {
    for (int i = 0; i < keys.size; i++) {
      long key = keys.keys[i];
      long[] page = targets[pageIndex(key, bits)];
      int index = home(key, page, bits);
      while (page[index] != 0) {
        index = next(index, page);
      }
      page[index] = key;
      if (isWide) {
        targetChecks[pageIndex(key, bits)][index] = keys.checks[i];
      }
    }
  }

  private long[] newChecks(int slots) {
    return new long[isWide ? slots : 0];
  }

  static long keyOf(long fingerprint) {
    return fingerprint == 0 ? ZERO : fingerprint;
  }

  private int pageIndex(long key) {
    return pageIndex(key, pageBits);
  }

  private static int pageIndex(long key, int bits) {
    // Two shifts, because one by 64 would shift by nothing.
    return (int) ((key ^ Long.MIN_VALUE) >>> 1 >>> (63 - bits));
  }

  private int home(long key, long[] page) {
    return home(key, page, pageBits);
  }

  private static int home(long key, long[] page, int bits) {
    return (int)
        ((((key ^ Long.MIN_VALUE) << bits >>> Integer.SIZE) * page.length) >>> Integer.SIZE);
  }

  private static int next(int index, long[] page) {
    return index + 1 == page.length ? 0 : index + 1;
  }
}
