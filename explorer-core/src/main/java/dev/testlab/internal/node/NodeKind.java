package dev.testlab.internal.node;

import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Local;
import org.jspecify.annotations.Nullable;

/**
 * A way to keep a node between steps, and to get its objects back for a handler or a property. Each
 * thread has an instance for each node, from {@link Nodes#kindOf}.
 */
public interface NodeKind {
  /** Returns where a step leads that runs none of the user's code, or null for any other. */
  default @Nullable Local withoutHandler(Local from, Event event) {
    return event.kind == Event.Kind.MESSAGE && from.isDown() ? from : null;
  }

  /**
   * Begins a step. With {@code live}, the objects of each node, it works on those and keeps none.
   */
  Body begin(Local from, Event event, HandlerRun context, @Nullable Object @Nullable [] live);

  /**
   * Tells whether the step that has just been run must be run again, to see that it goes the same
   * way.
   */
  default boolean needsSecondRun(Local from, Event event) {
    return true;
  }

  /** Returns the user's node as it is in {@code local}. Nobody else gets that object. */
  Object view(Local local);

  /**
   * Closes what the steps and views since the last call have built, unless it is kept for another.
   */
  default void release() {}

  /** A node's objects during one step. */
  interface Body {
    /** Returns what the handler threw. */
    @Nullable Throwable receive(Object message);

    /**
     * Builds the node anew with its {@code durable} fields, runs its {@code onStart} if it {@code
     * starts}, and returns what that threw.
     */
    @Nullable Throwable boot(byte @Nullable [] durable, boolean starts);

    /** Returns the durable fields as they are at this moment, if this kind of node has any. */
    default byte @Nullable [] durable() {
      return null;
    }

    /** Returns the local that the step ends in. */
    Local finish(Event[] timers, Extras extras);
  }
}
