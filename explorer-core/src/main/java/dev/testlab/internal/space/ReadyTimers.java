package dev.testlab.internal.space;

import dev.testlab.internal.table.Event;
import java.util.Arrays;

/**
 * One thread's copy of {@link Local#ready}, with the few timers of most locals packed into one
 * long. Hot: it lists them with one load and no loop.
 */
final class ReadyTimers {
  /** The most timers that fit. A list needs room for this many, however few there are. */
  static final int PACKED = 3;

  private static final int ID_BITS = 20;
  private static final int ID_MASK = (1 << ID_BITS) - 1;

  /** By the id of a local: one more than the count, above the ids; or 0. */
  private long[] entries = {};

  /** Writes the ids at {@code at} and returns their count, or -1 if it does not have the local. */
  int list(int local, int[] out, int at) {
    long entry = local < entries.length ? entries[local] : 0;
    out[at] = (int) entry & ID_MASK;
    out[at + 1] = (int) (entry >>> ID_BITS) & ID_MASK;
    out[at + 2] = (int) (entry >>> (2 * ID_BITS)) & ID_MASK;
    return (int) (entry >>> (PACKED * ID_BITS)) - 1;
  }

  /** Like {@link #list}, for a local that it does not have. */
  int learn(int local, Event[] ready, int[] out, int at) {
    long entry = (ready.length + 1L) << (PACKED * ID_BITS);
    boolean fits = ready.length <= PACKED;
    for (int i = 0; i < ready.length; i++) {
      out[at + i] = ready[i].id();
      entry |= (long) ready[i].id() << (i * ID_BITS);
      fits &= ready[i].id() <= ID_MASK;
    }
    if (fits) {
      entries = local < entries.length ? entries : Arrays.copyOf(entries, 2 * local + 16);
      entries[local] = entry;
    }
    return ready.length;
  }

  /** For when ids are given out anew. */
  void clear() {
    entries = new long[0];
  }
}
