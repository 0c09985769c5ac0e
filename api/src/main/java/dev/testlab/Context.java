package dev.testlab;

import java.util.List;

/**
 * A handler's way to the world. It is valid only until the handler returns: do not keep it.
 *
 * @param <M> the messages and timers that the handler's node takes
 */
public interface Context<M> {
  /** Returns this node's address. */
  Address<M> self();

  /**
   * Returns the address that sent the message, or this node's own for a timer. The type argument is
   * unchecked.
   *
   * @throws IllegalStateException in {@link Node#onStart}, which has no sender
   */
  <T> Address<T> sender();

  /**
   * Puts a copy of {@code message}, as it is now, in flight. Two equal messages are two messages,
   * except under {@link Network#duplicating()}. The address must be that of a declared node.
   */
  <T> void send(Address<T> to, T message);

  /**
   * Arms a timer, which may fire at any moment and then hands a copy of {@code message} to this
   * node. Firing or a restart disarms it. A node's timers are a set: arming an equal one again does
   * nothing.
   */
  void setTimer(M message);

  /** Disarms the timer equal by content to {@code message}, if there is one. */
  void cancelTimer(M message);

  /** Returns one of {@code options}; every one is explored. An empty list is an error. */
  <T> T choose(List<T> options);
}
