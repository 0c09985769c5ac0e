package dev.testlab.internal.search;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What the workers share while they expand one level. */
public final class Level {
  /** The steps from the start to the states of this level. */
  final int depth;

  final Frontier chunks;
  final Frontier nextChunks;

  /** How many more states may be added before the workers must pause. They take it in shares. */
  final AtomicLong allowance = new AtomicLong();

  /** The budget that forbids any new state, if there is one. Workers then only look for one. */
  @Nullable Stop sealedBy;

  /** Whether they found one. */
  volatile boolean leftOut;

  /**
   * A state's {@code sometimes} are counted if its fingerprint has none of these bits, and stand
   * for all that have.
   */
  long unsampledBits;

  Level(int depth, Frontier chunks, Frontier nextChunks) {
    this.depth = depth;
    this.chunks = chunks;
    this.nextChunks = nextChunks;
  }

  long takeShare(long wanted) {
    return Math.min(wanted, allowance.getAndUpdate(left -> Math.max(0, left - wanted)));
  }
}
