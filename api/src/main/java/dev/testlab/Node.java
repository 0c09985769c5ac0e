package dev.testlab;

/**
 * One process of a protocol, written as ordinary mutable Java.
 *
 * <p>A node's state is every instance field that is not {@link Constant}, {@code transient} ones
 * too, compared by content. It needs no {@code equals}, {@code hashCode}, {@code clone} or {@code
 * Serializable}.
 *
 * <p>A handler is called on a fresh copy of the node, on any thread, and any number of times. Hash
 * orders and unseeded random values are explored as {@link Context#choose} is. It is an error if an
 * outcome depends on a static or a shared object that steps change, or on the system clock without
 * {@link Setup#time}. An exception or failed {@code assert} in a handler is a violation.
 *
 * @param <M> the messages and timers that this node takes
 */
public interface Node<M> {
  /** Runs before the node takes any message, and again after each restart. */
  default void onStart(Context<M> context) {}

  /** Takes one message or timer. The message is the node's own copy, to keep or change. */
  void onMessage(M message, Context<M> context);
}
