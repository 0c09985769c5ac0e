package dev.testlab.internal.learned;

import dev.testlab.internal.table.Move;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The successors that were built last. A search asks for a successor's fingerprint first, and soon
 * after for the state if it is new; this spares it canonizing twice. A hit needs the same move and
 * an equal parent, compared whole. Hot. One thread uses an instance at a time.
 */
final class RecentSuccessors {
  /** Several times the moves of a search's batch. */
  private static final int PLACES = 1 << 12;

  private static final int ARENA_INTS = 1 << 16;

  private final @Nullable Move[] moves = new Move[PLACES];

  /** By place: where the parent starts in the arena. The successor follows it. */
  private final int[] starts = new int[PLACES];

  private final int[] arena = new int[ARENA_INTS];
  private int size;

  /** {@code successor} starts at index 0. */
  void put(int[] states, int at, Move move, int[] successor) {
    int length = states[at] + successor[0];
    if (length > ARENA_INTS) {
      return;
    }
    if (size + length > ARENA_INTS) {
      Arrays.fill(moves, null);
      size = 0;
    }
    int place = place(at, move);
    moves[place] = move;
    starts[place] = size;
    System.arraycopy(states, at, arena, size, states[at]);
    System.arraycopy(successor, 0, arena, size + states[at], successor[0]);
    size += length;
  }

  /** Writes the state after {@code move} if it is here, and tells whether it was. */
  boolean copy(int[] states, int at, Move move, int[] out, int outAt) {
    int place = place(at, move);
    if (moves[place] != move) {
      return false;
    }
    int parent = starts[place];
    int successor = parent + arena[parent];
    if (!Arrays.equals(arena, parent, successor, states, at, at + states[at])) {
      return false;
    }
    System.arraycopy(arena, successor, out, outAt, arena[successor]);
    return true;
  }

  private static int place(int at, Move move) {
    return (at * 167 + move.event.id() * 31 + move.next.id()) & (PLACES - 1);
  }
}
