package dev.testlab.internal.seeded;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.table.Event;
import java.util.List;

/** SplitMix64, written out because the JDK does not promise the same numbers in every release. */
final class SeededRandom {
  private long state;

  SeededRandom(long seed) {
    this.state = Hashes.of(seed, 0);
  }

  long next() {
    state += 0x9E3779B97F4A7C15L;
    return scramble(state);
  }

  private static long scramble(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  /**
   * Gives an event a fraction of its own for one {@code roll}. That spares putting events in order
   * before a pick.
   */
  static double fraction(long roll, Event event) {
    return (scramble(roll ^ event.hash) >>> 11) * 0x1p-53;
  }

  /** Returns a number from 0 up to, but not including, {@code bound}. */
  int below(int bound) {
    return (int) (((next() >>> Integer.SIZE) * bound) >>> Integer.SIZE);
  }

  /** Returns a number from 0 up to, but not including, 1. */
  double fraction() {
    return (next() >>> 11) * 0x1p-53;
  }

  <T> T pick(List<T> options) {
    return options.get(options.size() == 1 ? 0 : below(options.size()));
  }
}
