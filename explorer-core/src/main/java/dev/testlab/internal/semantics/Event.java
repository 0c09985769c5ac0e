package dev.testlab.internal.semantics;

import dev.testlab.internal.hashing.Interned;
import java.util.Arrays;
import java.util.Comparator;

/** Something that can happen at one node. Events are interned: equal ones are the same object. */
public final class Event extends Interned<Event> {
  /** What makes the node act. */
  public enum Kind {
    START,
    MESSAGE,
    TIMER,
    RESTART;

    /** Tells whether it is done to the system, and so is never pending. */
    public boolean isFault() {
      return this == RESTART;
    }
  }

  /** An order that depends on content alone, and so is the same in every run. */
  public static final Comparator<Event> BY_CONTENT =
      (a, b) -> a.hash != b.hash ? Long.compare(a.hash, b.hash) : Arrays.compare(a.value, b.value);

  static final Event[] NONE = {};

  public final Kind kind;

  /** The node that sent a message; for any other kind, the receiver. */
  public final int sender;

  public final int receiver;

  /** Numbers the events of one receiver densely, from 0. */
  public final int slot;

  /** The canonical bytes of a message or timer. */
  final byte[] value;

  Event(Kind kind, int sender, int receiver, byte[] value, long hash, int slot) {
    super(hash);
    this.kind = kind;
    this.sender = sender;
    this.receiver = receiver;
    this.value = value;
    this.slot = slot;
  }

  @Override
  protected boolean hasContentOf(Event other) {
    return kind == other.kind
        && sender == other.sender
        && receiver == other.receiver
        && Arrays.equals(value, other.value);
  }
}
