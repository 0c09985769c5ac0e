package dev.testlab.internal.space;

import dev.testlab.internal.table.Move;

/**
 * One thread's copy of the simple steps of the table, in flat arrays. A step is simple if it has
 * one move, whose change of fingerprint is the same in every state. Hot: through the objects of the
 * table a step is five dependent loads, and here it is one cache line.
 */
final class StepCache {
  /** Set in a key if the move only discards a message. */
  static final long DISCARDS = 1;

  /** Set in a key if the move is no transition. */
  static final long VOID = 2;

  private static final int FLAG_BITS = 2;
  private static final int MAX_PLACES = 1 << 15;

  /** For each place a key, then the move's delta. No key is 0. */
  long[] entries = new long[2 * 64];

  Move[] moves = new Move[64];

  private int stored;

  static long key(int local, int event) {
    return ((long) (local + 1) << (Integer.SIZE - 1) | event) << FLAG_BITS;
  }

  /**
   * Returns where a step's key belongs in {@code entries}. The steps of one local lie side by side.
   */
  static int index(int local, int event, long[] entries) {
    return 2 * (local * 167 + event) & (entries.length - 1);
  }

  void store(Move move, long flags) {
    if (moves.length < MAX_PLACES && ++stored > moves.length / 8) {
      moves = new Move[8 * moves.length];
      entries = new long[2 * moves.length];
    }
    int index = index(move.from.id(), move.event.id(), entries);
    entries[index] = key(move.from.id(), move.event.id()) | flags;
    entries[index + 1] = move.delta;
    moves[index >> 1] = move;
  }
}
