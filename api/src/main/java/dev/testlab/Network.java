package dev.testlab;

/**
 * How messages travel. A network is immutable: each method returns a new one.
 *
 * <p>Delivery consumes a message, also when the handler ignores it. Budgets count over a whole run.
 */
public interface Network {
  /** Returns the default network, which may deliver any message in flight next. */
  static Network unordered() {
    return new RuledNetwork(false, 0, 0, false);
  }

  /** Returns a network that delivers only the oldest message of each sender-receiver pair. */
  static Network fifo() {
    return new RuledNetwork(true, 0, 0, false);
  }

  /**
   * Lets the network drop up to {@code maxDrops} messages that it could deliver. Each drop is a
   * step.
   */
  Network lossy(int maxDrops);

  /**
   * Lets the network, up to {@code maxCopies} times, deliver a message and keep it in its place.
   */
  Network duplicating(int maxCopies);

  /**
   * Makes the network a set that delivery never shrinks: whatever was sent may arrive any number of
   * times, or never. {@link Setup#atEnd} and liveness count on one delivery after each send, and on
   * no more.
   *
   * @throws IllegalArgumentException together with {@link #fifo}, {@link #lossy} or {@link
   *     #duplicating(int)}
   */
  Network duplicating();
}
