package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every event that the automaton can bring to a node: its restart, its timers and the messages sent
 * to it. An event has a bit, and each node's bits fill words of their own.
 */
final class Inbox {
  /** By node, in the order of their bits. */
  final Event[][] events;

  /** By node: its first word. The last entry is the number of words. */
  final int[] firstWord;

  private final int[] bitByEvent;
  private final @Nullable Event[] eventByBit;

  Inbox(Semantics semantics, List<Move> starts, List<NodeAutomaton> automata) {
    BitSet ids = new BitSet();
    starts.forEach(start -> addSends(start, ids));
    for (NodeAutomaton automaton : automata) {
      for (NodeAutomaton.Vertex vertex : automaton.vertices) {
        vertex.out.forEach(first -> addSends(first, ids));
        for (Event timer : vertex.local.timers) {
          ids.set(timer.id());
        }
      }
    }
    List<List<Event>> byNode = new ArrayList<>();
    for (int node = 0; node < automata.size(); node++) {
      byNode.add(
          new ArrayList<>(
              semantics.faults.canRestart(node)
                  ? List.of(semantics.faults.restart(node))
                  : List.of()));
    }
    for (int id = ids.nextSetBit(0); id >= 0; id = ids.nextSetBit(id + 1)) {
      byNode.get(semantics.parts.event(id).receiver).add(semantics.parts.event(id));
    }
    events = new Event[byNode.size()][];
    firstWord = new int[events.length + 1];
    for (int node = 0; node < events.length; node++) {
      events[node] = byNode.get(node).toArray(new Event[0]);
      firstWord[node + 1] = firstWord[node] + Bits.words(events[node].length);
    }
    bitByEvent = new int[semantics.parts.eventCount()];
    eventByBit = new Event[Long.SIZE * words()];
    Arrays.fill(bitByEvent, -1);
    for (int node = 0; node < events.length; node++) {
      for (int index = 0; index < events[node].length; index++) {
        bitByEvent[events[node][index].id()] = Long.SIZE * firstWord[node] + index;
        eventByBit[Long.SIZE * firstWord[node] + index] = events[node][index];
      }
    }
  }

  private static void addSends(Move first, BitSet ids) {
    for (Move move = first; move != null; move = move.sibling) {
      for (int sent : move.sends) {
        ids.set(sent);
      }
    }
  }

  int words() {
    return firstWord[events.length];
  }

  /** Returns the bit of an event, by id, or -1 if it is not in the inbox. */
  int bit(int event) {
    return event < bitByEvent.length ? bitByEvent[event] : -1;
  }

  /** Returns an event's place among those of its node. It must be in the inbox. */
  int index(Event event) {
    return bit(event.id()) - Long.SIZE * firstWord[event.receiver];
  }

  Event event(int bit) {
    return requireNonNull(eventByBit[bit]);
  }
}
