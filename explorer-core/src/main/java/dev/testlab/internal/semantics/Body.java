package dev.testlab.internal.semantics;

import org.jspecify.annotations.Nullable;

/** A node's own objects during one step. Each method returns what the node's code threw. */
interface Body {
  @Nullable Throwable receive(Object message);

  /**
   * Builds the node anew, with {@code durable} fields if given, and runs its {@code onStart} if it
   * {@code starts}.
   */
  @Nullable Throwable boot(byte @Nullable [] durable, boolean starts);

  /** Returns the durable fields of the local that the step began in. */
  byte @Nullable [] durableBefore();

  /** Returns the local that the step ends in. */
  Local finish(Event[] timers, Extras extras);

  /** Ends what the step has left running and nobody will use. */
  default void close() {}
}
