package dev.testlab.internal.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way that an event can go from one local: an outcome of the handler, and what the network does
 * with the message. The moves of one step are chained through {@link #sibling}.
 */
public final class Move {
  /** What the network does to a message besides delivering it once. */
  public enum Fault {
    NONE,
    KEEP,
    DROP,
    /** It is lost to a partition. */
    CUT;

    /** Tells whether the handler never sees the message. */
    public boolean loses() {
      return this == DROP || this == CUT;
    }
  }

  private static final int[] NO_INTS = {};

  public final Local from;
  public final Event event;
  public final Local next;

  /** The id of {@link #next}, and its place in a state, so that the hot loop need not load it. */
  public final int nextId;

  public final int place;

  public final Fault fault;

  /** How many restarts or crashes strike inside the step. */
  public final int interruptions;

  public final boolean interrupted;
  public final @Nullable String thrown;
  public final @Nullable Move sibling;

  /** Whether some property sees a difference between {@link #from} and {@link #next}. */
  public final boolean visible;

  /** The ids of the messages sent. Never changed. */
  public final int[] sends;

  /** The most that it can add to the length of a state. */
  public final int growth;

  /** What the hidden node of history hears in the same step. */
  public final List<Event> reports;

  /** The id of the message that leaves the network, or -1. */
  public final int consumed;

  /** See {@link Arrival}. */
  public final int arrival;

  /**
   * The place in a state of a fault counter for each unit that this move spends, equal ones
   * together. Never changed.
   */
  public final int[] spends;

  /** Whether neither this move nor a later one of its step changes the node, sends or throws. */
  public final boolean idle;

  /** Whether it needs no budget, does not throw, and depends on and touches no other node. */
  public final boolean plain;

  /**
   * For the first move of a step: whether the {@link Tally} has all of the step. Threads may race,
   * but write the same.
   */
  public boolean isTallied;

  /** One way for the handler to come to this outcome. It is set before the move is shared. */
  public Route route = Route.ONLY;

  /** Whether a partition decides if it can happen. */
  public final boolean gated;

  /** Whether it does more or less than put {@link #next} in the place of {@link #from}. */
  public final boolean unusual;

  /** Whether all that it does is take a message out of an unordered network. */
  public final boolean onlyDiscards;

  /** The part of the change in fingerprint that does not depend on the rest of the state. */
  public final long delta;

  /**
   * What the faults make of a step: the counters that it spends, and whether a partition can cut
   * it.
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Cost(Fault fault, int[] spends, boolean isGated) {}

  public Move(
      Layout layout,
      Wire wire,
      Local from,
      Event event,
      Outcome outcome,
      Cost cost,
      boolean visible,
      @Nullable Move sibling) {
    this.from = from;
    this.event = event;
    this.next = outcome.next();
    this.nextId = next.id();
    this.place = Layout.LOCALS + next.node;
    this.fault = cost.fault();
    this.interruptions = outcome.interruptions();
    this.interrupted = interruptions > 0;
    this.thrown = outcome.thrown();
    this.sibling = sibling;
    this.reports = outcome.reports().isEmpty() ? List.of() : List.copyOf(outcome.reports());
    this.visible = visible || !reports.isEmpty();
    this.gated = cost.isGated();
    this.unusual =
        thrown != null
            || !reports.isEmpty()
            || (event.kind == Event.Kind.START
                && from.node == layout.definition.world().historyNode);
    this.sends = outcome.sends().isEmpty() ? NO_INTS : new int[outcome.sends().size()];
    for (int i = 0; i < sends.length; i++) {
      sends[i] = outcome.sends().get(i).id();
    }

    this.growth = wire.growth(sends.length);
    this.idle = next == from && sends.length == 0 && !unusual && (sibling == null || sibling.idle);
    boolean consumes =
        event.kind == Event.Kind.MESSAGE
            && fault != Fault.KEEP
            && !layout.definition.network().keepsAll();
    this.consumed = consumes ? event.id() : -1;
    this.spends = cost.spends();
    this.plain = spends.length == 0 && !unusual && !gated;
    this.onlyDiscards =
        plain
            && consumes
            && next == from
            && sends.length == 0
            && !layout.definition.network().fifo();
    this.arrival =
        layout.nodesAreApart && !(layout.followsRuns && this.visible)
            ? Arrival.by(event, sends, onlyDiscards)
            : Arrival.UNKNOWN;
    long change =
        next.hash - from.hash + wire.fixedChange(consumes ? event : null, outcome.sends());
    for (int counter : spends) {
      change += layout.counterHash(counter);
    }
    this.delta = change;
  }

  /** Returns how much fault budget this move spends. */
  public int faults() {
    return spends.length;
  }

  /** Also counts the faults whose budgets a node keeps itself. */
  public boolean hasFault() {
    return spends.length > 0 || !Arrays.equals(from.extras.faults, next.extras.faults);
  }

  /** Returns this move and the later ones of its step, whether or not some state allows them. */
  public List<Move> andSiblings() {
    List<Move> moves = new ArrayList<>(2);
    for (Move move = this; move != null; move = move.sibling) {
      moves.add(move);
    }
    return moves;
  }

  /** Tells whether this move is {@code outcome}. */
  public boolean has(Outcome outcome) {
    if (next != outcome.next()
        || interruptions != outcome.interruptions()
        || !Objects.equals(thrown, outcome.thrown())
        || !reports.equals(outcome.reports())
        || sends.length != outcome.sends().size()) {
      return false;
    }
    for (int i = 0; i < sends.length; i++) {
      if (sends[i] != outcome.sends().get(i).id()) {
        return false;
      }
    }
    return true;
  }
}
