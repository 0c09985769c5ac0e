package dev.testlab.internal.api;

import dev.testlab.Network;

/**
 * The one implementation of {@link Network}.
 *
 * @param keepsAll whether the network is a set that delivery never shrinks
 */
public record NetworkRules(boolean fifo, int maxDrops, int maxCopies, boolean keepsAll)
    implements Network {
  public NetworkRules {
    if (maxDrops < 0 || maxCopies < 0) {
      throw new IllegalArgumentException(
          "the budget of lossy(n) or duplicating(n) cannot be negative");
    }
    if (keepsAll && fifo) {
      throw new IllegalArgumentException(
          "duplicating() makes the network a set, which has no fifo order; use duplicating(n)");
    }
    if (keepsAll && maxDrops > 0) {
      throw new IllegalArgumentException(
          "for always(), duplicating() may already never deliver a message; remove lossy(n), or use"
              + " duplicating(n)");
    }
    if (keepsAll && maxCopies > 0) {
      throw new IllegalArgumentException(
          "duplicating() has no limit and duplicating(n) has one; keep one of them");
    }
  }

  @Override
  public Network lossy(int drops) {
    return new NetworkRules(fifo, drops, maxCopies, keepsAll);
  }

  @Override
  public Network duplicating(int copies) {
    return new NetworkRules(fifo, maxDrops, copies, keepsAll);
  }

  @Override
  public Network duplicating() {
    return new NetworkRules(fifo, maxDrops, maxCopies, true);
  }
}
