package dev.testlab.internal.table;

import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.hashing.Interner;
import dev.testlab.internal.model.Definition;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of network keeps the messages in flight, as the run {@code states[from..to)} of ids.
 * Hot.
 */
public abstract class Wire {
  static final Comparator<Event> BY_ID = (a, b) -> Integer.compare(a.id(), b.id());

  final Interner<Event> events;

  Wire(Interner<Event> events) {
    this.events = events;
  }

  static Wire of(Definition definition, Interner<Event> events) {
    NetworkRules network = definition.network();
    if (definition.tracksOwedMessages()) {
      return new OwingWire(events);
    }
    return network.fifo()
        ? new FifoWire(events)
        : network.keepsAll() ? new SetWire(events) : new BagWire(events);
  }

  /**
   * Puts one node's sends into the order that {@link #write} needs, which forgets all that it can.
   */
  public abstract void normalize(List<Event> sends);

  /**
   * Puts messages, whose order on each link is right, into the order that a state keeps them in.
   */
  public void arrange(int[] messages, int from, int to) {
    Arrays.sort(messages, from, to);
  }

  /**
   * Appends the ids of the messages that can be delivered, each once, and returns the new count.
   */
  public abstract int deliverable(int[] states, int from, int to, int[] out, int count);

  /** Tells whether a message in flight has yet to arrive for the first time since its send. */
  public boolean isOwed(int[] states, int from, int to, int message) {
    return true;
  }

  /** Returns the most that a move with this many sends adds to the length of a state. */
  int growth(int sends) {
    return sends;
  }

  /** Writes the messages in flight after {@code move}, and returns where they end. */
  public abstract int write(int[] states, int from, int to, Move move, int[] out, int outAt);

  /** Returns the part of a move's change to {@link #hash} that is the same in every state. */
  long fixedChange(@Nullable Event consumed, List<Event> sends) {
    return 0;
  }

  /**
   * Tells whether that is all of it, and {@link #changesNothing} too is the same in every state.
   */
  public abstract boolean isFixed(Move move);

  /** Returns the rest of that change. */
  public long change(int[] states, int from, int to, Move move) {
    return 0;
  }

  /**
   * Tells whether {@code move} is a delivery that leaves the state as it is, and so no transition.
   */
  public boolean changesNothing(int[] states, int from, int to, Move move) {
    return false;
  }

  /** Returns the messages' share of a fingerprint. */
  public long hash(int[] states, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += events.get(states[i]).hash;
    }
    return sum;
  }
}
