package dev.testlab.internal.codec;

import java.util.Arrays;

/**
 * Enumerates the paths of a tree of choices by running the same code again and again, as in {@code
 * do { ... choose(n) ... } while (combinations.advance())}.
 */
public final class Combinations {
  private int[] picks = new int[4];
  private int[] widths = new int[4];
  private int known;
  private int position;

  /** Starts over at the first path. */
  public void reset() {
    known = 0;
    position = 0;
  }

  /** Returns this path's pick among {@code width} options. */
  public int choose(int width) {
    if (position == known) {
      if (known == picks.length) {
        picks = Arrays.copyOf(picks, 2 * known);
        widths = Arrays.copyOf(widths, 2 * known);
      }
      picks[known++] = 0;
    }
    widths[position] = width;
    // Only nondeterministic code offers fewer options than before; it is reported elsewhere.
    return Math.min(picks[position++], width - 1);
  }

  /** Moves to the next path, or returns false after the last. */
  public boolean advance() {
    known = position;
    position = 0;
    while (known > 0 && ++picks[known - 1] >= widths[known - 1]) {
      known--;
    }
    return known > 0;
  }
}
