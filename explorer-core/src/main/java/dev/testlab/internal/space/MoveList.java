package dev.testlab.internal.space;

import dev.testlab.internal.table.Move;
import java.util.Arrays;

/**
 * The moves out of a batch of states, each with its successor's fingerprint. Hot: parallel arrays.
 */
public final class MoveList {
  private static final int FIRST_LENGTH = 32;
  public Move[] moves = new Move[FIRST_LENGTH];
  public long[] fingerprints = new long[FIRST_LENGTH];

  /** For each move, where its state starts in the array of states. */
  public int[] origins = new int[FIRST_LENGTH];

  public int size;

  /** Counts the events taken, each once per state, whether they added one move, several or none. */
  public int transitions;

  /** Whether some move throws. Such a move leads back to its own state. */
  public boolean hasThrow;

  public void clear() {
    size = 0;
    transitions = 0;
    hasThrow = false;
  }

  public void add(Move move, long fingerprint, int origin) {
    int index = size;
    reserve(1);
    moves[index] = move;
    fingerprints[index] = fingerprint;
    origins[index] = origin;
    size = index + 1;
  }

  /** Puts the entry at {@code from} in the place {@code to} too. */
  public void copy(int from, int to) {
    moves[to] = moves[from];
    fingerprints[to] = fingerprints[from];
    origins[to] = origins[from];
  }

  /** Makes room for that many more. */
  void reserve(int more) {
    if (size + more > moves.length) {
      moves = Arrays.copyOf(moves, 2 * (size + more));
      fingerprints = Arrays.copyOf(fingerprints, moves.length);
      origins = Arrays.copyOf(origins, moves.length);
    }
  }
}
