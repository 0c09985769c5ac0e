package dev.testlab.internal.learned;

import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;

/**
 * One thread's copy of what {@link Facts#isStale} has said, which within a round depends on the
 * message and its receiver's local alone. Hot: it is asked of every message of every successor, and
 * through the facts an answer is a chain of dependent loads.
 */
final class StaleCache {
  private static final int PLACES = 1 << 14;

  private final Facts facts;
  private final Prober prober;

  /** Each is a key, with the answer in its lowest bit. No key is 0. */
  private final long[] entries = new long[PLACES];

  StaleCache(Facts facts, Prober prober) {
    this.facts = facts;
    this.prober = prober;
  }

  boolean isStale(int[] states, int at, Event message) {
    int local = states[at + Layout.LOCALS + message.receiver];
    long key = (local + 1L) << Integer.SIZE | (long) message.id() << 1;
    int place = (local * 167 + message.id()) & (PLACES - 1);
    long entry = entries[place];
    if ((entry & ~1L) != key) {
      entry = key | (facts.isStale(states, at, message, prober) ? 1 : 0);
      entries[place] = entry;
    }
    return entry != key;
  }
}
