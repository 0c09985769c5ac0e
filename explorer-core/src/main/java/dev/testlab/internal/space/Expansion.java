package dev.testlab.internal.space;

import dev.testlab.internal.table.Arrival;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Wire;
import java.util.Arrays;

/**
 * Lists the moves out of a batch of states, each with its successor's fingerprint. Each {@link
 * Semantics} has its own. Hot: it works on primitives.
 *
 * <p>A state has a few events, and never the same number as the last, so a loop over them ends in a
 * mispredicted branch. Therefore the events of the whole batch go into one list, and each pass over
 * that is one long loop with no branch that depends on the data.
 */
final class Expansion {
  private final Semantics semantics;
  private final EnabledEvents enabled;
  private final Layout layout;
  private final Wire wire;
  private final StepCache cache = new StepCache();
  private final Parents single = new Parents();

  /** By parent: where its events end in the list. */
  private final int[] ends = new int[Parents.MAX_SIZE];

  /** By place in the list: how many parents' events end just before it. */
  private int[] boundaries = {};

  /** The events that may give a new state, each with the index of its parent in the high half. */
  private long[] wanted = {};

  /** By the id of an event. */
  private int[] receivers = {};

  private int knownEvents;

  private int[] scratch = {};

  Expansion(Semantics semantics) {
    this.semantics = semantics;
    this.enabled = semantics.enabled;
    this.layout = semantics.layout;
    this.wire = semantics.table.wire;
  }

  void expand(int[] states, int at, long fingerprint, int arrival, MoveList out) {
    single.begin(states);
    single.add(at, fingerprint, arrival);
    expandAll(single, out);
  }

  void expandAll(Parents parents, MoveList out) {
    int count = enabled.listAll(parents, ends);
    out.transitions += count;
    prepare(count);
    addMoves(parents, select(parents, count), out);
  }

  private void prepare(int count) {
    if (wanted.length <= count) {
      boundaries = new int[2 * count + 1];
      wanted = new long[boundaries.length];
    }
    int events = semantics.table.eventCount();
    receivers = events <= receivers.length ? receivers : Arrays.copyOf(receivers, 2 * events);
    for (; knownEvents < events; knownEvents++) {
      receivers[knownEvents] = semantics.table.event(knownEvents).receiver;
    }
  }

  /** Leaves out the events that are sure to give duplicates, and returns how many are left. */
  private int select(Parents parents, int count) {
    int[] marks = boundaries;
    for (int parent = 0; parent < parents.size; parent++) {
      marks[ends[parent]]++;
    }
    int[] ids = enabled.ids();
    int[] arrivals = parents.arrivals;
    int[] nodes = receivers;
    long[] kept = wanted;
    int size = 0;
    for (int i = 0, parent = 0; i < count; i++) {
      parent += marks[i];
      int event = ids[i];
      kept[size] = (long) parent << Integer.SIZE | event;
      size += Arrival.mayGiveNews(arrivals[parent], event, nodes[event]);
    }
    Arrays.fill(marks, 0, count + 1, 0);
    return size;
  }

  private void addMoves(Parents parents, int count, MoveList out) {
    for (int next = 0; (next = addCached(parents, next, count, out)) < count; next++) {
      int parent = (int) (wanted[next] >>> Integer.SIZE);
      addStep(
          parents.states,
          parents.starts[parent],
          parents.fingerprints[parent],
          parents.arrivals[parent],
          semantics.table.event((int) wanted[next]),
          out);
    }
  }

  /** Returns the place of the first event from {@code from} on whose step the cache lacks. */
  private int addCached(Parents parents, int from, int count, MoveList out) {
    out.reserve(count - from);
    int[] states = parents.states;
    long[] entries = cache.entries;
    Move[] moves = cache.moves;
    long[] pairs = wanted;
    int[] starts = parents.starts;
    int[] nodes = receivers;
    int size = out.size;
    int next = from;
    for (; next < count; next++) {
      int event = (int) pairs[next];
      int parent = (int) (pairs[next] >>> Integer.SIZE);
      int at = starts[parent];
      int local = states[at + Layout.LOCALS + nodes[event]];
      int index = StepCache.index(local, event, entries);
      long flags = entries[index] ^ StepCache.key(local, event);
      if (flags == StepCache.VOID) {
        continue;
      } else if (flags >>> 1 != 0) {
        break;
      }
      out.moves[size] = moves[index >> 1];
      out.fingerprints[size] = parents.fingerprints[parent] + entries[index + 1];
      out.origins[size] = at;
      // The one flag that is left is that of a move which only discards.
      size += 1 - (Arrival.commutesAsDiscard(parents.arrivals[parent], event) & (int) flags);
    }
    out.size = size;
    return next;
  }

  /** Must add just what the cache would, since a path is retraced by the positions of its moves. */
  private void addStep(
      int[] states, int at, long fingerprint, int arrival, Event event, MoveList out) {
    int from = at + layout.messages;
    int to = at + states[at];
    Move first = semantics.step(states, at, event);
    if (!first.isTallied) {
      semantics.tallyStep(states, at, first);
    }
    for (Move move = first; move != null; move = move.sibling) {
      if (!move.plain && !semantics.canAfford(states, at, move)) {
        continue;
      }
      if (move.thrown != null) {
        out.hasThrow = true;
        out.add(move, fingerprint, at);
      } else if (needsItsSuccessor(move)) {
        out.add(move, fingerprintAfter(states, at, move), at);
      } else if (!wire.changesNothing(states, from, to, move)) {
        out.add(move, fingerprint + move.delta + wire.change(states, from, to, move), at);
        out.size -= move.onlyDiscards ? Arrival.commutesAsDiscard(arrival, event.id()) : 0;
      }
    }
    // A fault is enabled only while it has budget, so it needs no further check.
    if (first.sibling == null
        && !needsItsSuccessor(first)
        && (first.plain || event.kind.isFault())
        && wire.isFixed(first)) {
      cache.store(
          first,
          (first.onlyDiscards ? StepCache.DISCARDS : 0)
              | (wire.changesNothing(states, from, to, first) ? StepCache.VOID : 0));
    }
  }

  /** Tells whether a move can change the history or an obligation, which its delta leaves out. */
  private boolean needsItsSuccessor(Move move) {
    return move.unusual || (move.visible && layout.obligations < layout.messages);
  }

  private long fingerprintAfter(int[] states, int at, Move move) {
    if (scratch.length < states[at] + move.growth) {
      scratch = new int[2 * (states[at] + move.growth)];
    }
    semantics.apply(states, at, move, scratch, 0);
    return semantics.fingerprint(scratch, 0);
  }
}
