package dev.testlab;

/**
 * One process of a protocol, written as ordinary mutable Java.
 *
 * <p>A node's state is every instance field that is not {@link Constant}, {@code transient} ones
 * too, compared by content. It needs no {@code equals}, {@code hashCode}, {@code clone} or {@code
 * Serializable}.
 *
 * <p>A handler must depend on nothing but the node's fields, the message and {@link
 * Context#choose}: no clock, no random numbers, no mutable statics. It is called on a fresh copy of
 * the node, on any thread, and any number of times. An exception or failed {@code assert} in a
 * handler is a violation.
 *
 * @param <M> the messages and timers that this node takes
 */
public interface Node<M> {
  /** Runs before the node takes any message, and again after each restart. */
  default void onStart(Context<M> context) {}

  /** Takes one message or timer. The message is the node's own copy, to keep or change. */
  void onMessage(M message, Context<M> context);
}
