package dev.testlab.internal.sampling;

import dev.testlab.internal.hashing.Hashes;
import java.util.List;

/** SplitMix64, written out because the JDK does not promise the same numbers in every release. */
final class Dice {
  private long state;

  Dice(long seed) {
    this.state = Hashes.of(seed, 0);
  }

  long next() {
    state += 0x9E3779B97F4A7C15L;
    long mixed = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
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
