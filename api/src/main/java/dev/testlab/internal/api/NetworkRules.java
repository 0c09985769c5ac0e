package dev.testlab.internal.api;

/**
 * What a network may do.
 *
 * @param keepsAll whether the network is a set that delivery never shrinks
 */
public record NetworkRules(boolean fifo, int maxDrops, int maxCopies, boolean keepsAll) {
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

  /** The one kind of network. */
  public interface Holder {
    NetworkRules rules();
  }
}
