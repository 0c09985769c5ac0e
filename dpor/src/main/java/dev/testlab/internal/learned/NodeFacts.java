package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.learned.NodeAutomaton.Vertex;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one node's automaton says, as bitsets over its components. Facts are found on first need and
 * depend on the automaton alone, so every thread gets the same. They hold for one round.
 */
final class NodeFacts {
  // Flags in the last word of a walk's bitset, after the conflicts.
  private static final long SEEN_BY_SEVERAL_NODES = 1;
  private static final long SEEN_BY_ONE_NODE = 2;
  private static final long MOVES_ON = 4;
  private static final long SEEN_ON_THE_WAY = 8;

  private static final byte KEY = 1;
  private static final byte NO_KEY = 2;

  private final NodeAutomaton automaton;
  private final Inbox inbox;
  private final Event[] events;
  private final Plan plan;
  private final int words;
  private final boolean hasLiveness;

  /** Each pair of a message and an event that sends it has a bit in {@link #sending}. */
  private final Map<Event, Map<Event, Integer>> sendBits = new HashMap<>();

  /** By the bit of a message: pairs of such a bit and the bit of its event. */
  private final int[][] sendersByMessage;

  private final Reach sending;
  private final Reach awake;
  private final AtomicReferenceArray<@Nullable Reach> walks;

  /** By vertex and event; 0 until known. Threads may race, but write the same. */
  private final byte[] keys;

  NodeFacts(int node, NodeAutomaton automaton, Inbox inbox, Plan plan, Semantics semantics) {
    this.automaton = automaton;
    this.inbox = inbox;
    this.events = inbox.events[node];
    this.plan = plan;
    this.hasLiveness = semantics.definition.hasLiveness();
    this.words = Bits.words(events.length);
    int pairs = 0;
    for (Vertex vertex : automaton.vertices) {
      for (Move first : vertex.out) {
        for (Move move = first; move != null; move = move.sibling) {
          for (int sent : move.sends) {
            pairs +=
                sendBits
                            .computeIfAbsent(semantics.parts.event(sent), unused -> new HashMap<>())
                            .putIfAbsent(first.event, pairs)
                        == null
                    ? 1
                    : 0;
          }
        }
      }
    }
    sendersByMessage = new int[Long.SIZE * inbox.words()][0];
    sendBits.forEach(
        (message, senders) -> sendersByMessage[inbox.bit(message.id())] = flatten(senders));
    int vertices = automaton.vertices.size();
    sending =
        new Reach(
            vertices,
            Bits.words(pairs),
            (vertex, bits, prober) -> visitSending(vertex, bits, semantics));
    awake = new Reach(vertices, words, this::visitAwake);
    walks = new AtomicReferenceArray<>(events.length);
    long cells = (long) vertices * events.length;
    if (cells > Integer.MAX_VALUE / 2) {
      throw new OutOfMemoryError("the automaton of one node has outgrown the largest array");
    }
    keys = new byte[(int) cells];
  }

  private int[] flatten(Map<Event, Integer> senders) {
    int[] pairs = new int[2 * senders.size()];
    int size = 0;
    for (Map.Entry<Event, Integer> sender : senders.entrySet()) {
      pairs[size++] = sender.getValue();
      pairs[size++] = inbox.bit(sender.getKey().id());
    }
    return pairs;
  }

  /**
   * Tells whether a message of the inbox is idle here and wherever the automaton leads from here.
   */
  boolean isStale(Vertex vertex, Event message, Prober prober) {
    return plan.tuning.keeps(Condition.STALE_LOOKS_AHEAD)
        ? !Bits.has(awake.of(vertex.number, prober), inbox.index(message))
        : prober.isIdle(vertex.local, message);
  }

  /** Passes on the bit of each event that sends {@code message} anywhere ahead. */
  void forEachSender(Vertex vertex, int message, Prober prober, IntConsumer action) {
    long[] ahead = sending.of(vertex.number, prober);
    int[] pairs = sendersByMessage[message];
    for (int i = 0; i < pairs.length; i += 2) {
      if (Bits.has(ahead, pairs[i])) {
        action.accept(pairs[i + 1]);
      }
    }
  }

  /**
   * Returns, in the first words of the result, the node's events that may get in the way of {@code
   * event}.
   */
  long[] conflicts(Vertex vertex, Event event, Prober prober) {
    int index = inbox.index(event);
    if (walks.get(index) == null) {
      walks.compareAndSet(
          index,
          null,
          new Reach(
              automaton.vertices.size(),
              words + 1,
              (at, bits, asker) -> visitWalk(at, event, bits, asker)));
    }
    return requireNonNull(walks.get(index)).of(vertex.number, prober);
  }

  /**
   * Tells whether a step of the automaton may be taken before all that does not conflict with it.
   */
  boolean isKey(Vertex vertex, Event event, Prober prober) {
    int cell = vertex.number * events.length + inbox.index(event);
    byte answer = keys[cell];
    if (answer == 0) {
      answer = decideKey(vertex, event, prober) ? KEY : NO_KEY;
      keys[cell] = answer;
    }
    return answer == KEY;
  }

  /**
   * Tells whether an enabled event of a set may be taken before those outside it, in a model whose
   * properties follow runs. The states on the way then differ, so those properties must not see it.
   * And if it could come back, a fair cycle of the other events might be put off for ever.
   */
  boolean mayComeEarly(Vertex vertex, Event event, Prober prober) {
    Tuning tuning = plan.tuning;
    Move[] outcomes = prober.outcomes(vertex.local, event);
    if (outcomes == null
        || (outcomes.length > 0 && !vertex.out.contains(outcomes[0]))
        || ((conflicts(vertex, event, prober)[words] & SEEN_ON_THE_WAY) != 0
            && tuning.keeps(Condition.A_SET_IS_UNSEEN_ON_THE_WAY))) {
      return false;
    }
    return !hasLiveness
        || event.kind.isFault()
        || !tuning.keeps(Condition.A_SET_CANNOT_RETURN)
        || (outcomes.length > 0
            && Stream.of(outcomes).noneMatch(move -> mayReturn(vertex, move, prober)));
  }

  private boolean mayReturn(Vertex vertex, Move move, Prober prober) {
    return sending.of(automaton.known(move.next).number, prober)
        == sending.of(vertex.number, prober);
  }

  private boolean decideKey(Vertex vertex, Event event, Prober prober) {
    Tuning tuning = plan.tuning;
    // A fair run need not fire a timer that is always set anew.
    if (hasLiveness
        && event.kind == Event.Kind.TIMER
        && tuning.keeps(Condition.KEY_IS_BOUND_TO_HAPPEN)) {
      return false;
    }
    Move[] outcomes = prober.outcomes(vertex.local, event);
    if (outcomes == null
        || outcomes.length == 0
        || !vertex.out.contains(outcomes[0])
        || (event.kind.isFault() && tuning.keeps(Condition.KEY_SPENDS_NO_BUDGET))) {
      return false;
    }
    long seen = 0;
    for (Move move : outcomes) {
      if (mayReturn(vertex, move, prober) && tuning.keeps(Condition.KEY_CANNOT_RETURN)) {
        return false;
      }
      seen |= visibility(move, prober);
    }
    if (!tuning.keeps(Condition.KEY_IS_INVISIBLE)) {
      return true;
    }
    if ((seen & SEEN_BY_SEVERAL_NODES) != 0) {
      return false;
    }
    long flags = conflicts(vertex, event, prober)[words];
    seen |= tuning.keeps(Condition.KEY_IS_INVISIBLE_ON_THE_WALK) ? flags : flags & MOVES_ON;
    // If the node stays where it is until the key, a property of that node has already been checked
    // there.
    boolean hidesATruth =
        (seen & SEEN_BY_ONE_NODE) != 0
            && (seen & MOVES_ON) != 0
            && tuning.keeps(Condition.KEY_KEEPS_ONE_NODE_TRUTH);
    return (seen & SEEN_BY_SEVERAL_NODES) == 0 && !hidesATruth;
  }

  /**
   * An {@code atEnd} does not count: no run ends without the key, unless the key then changes
   * nothing.
   */
  private static long visibility(Move move, Prober prober) {
    Semantics semantics = prober.semantics();
    List<PropertySpec> properties = semantics.definition.properties();
    long seen = 0;
    for (List<Local> change : prober.changes(move)) {
      for (int property = 0; property < properties.size(); property++) {
        if (properties.get(property).kind() != PropertySpec.Kind.AT_END
            && semantics.properties.sees(property, change.get(0), change.get(1))) {
          seen |= properties.get(property).kind().followsRuns() ? SEEN_ON_THE_WAY : 0;
          seen |=
              semantics.properties.readsOneNode(property)
                  ? SEEN_BY_ONE_NODE
                  : SEEN_BY_SEVERAL_NODES;
        }
      }
    }
    return seen;
  }

  private int[] visitSending(int number, long[] bits, Semantics semantics) {
    Vertex vertex = automaton.vertices.get(number);
    for (Move first : vertex.out) {
      for (Move move = first; move != null; move = move.sibling) {
        for (int sent : move.sends) {
          Bits.add(
              bits,
              requireNonNull(
                  requireNonNull(sendBits.get(semantics.parts.event(sent))).get(first.event)));
        }
      }
    }
    return successors(vertex.out);
  }

  private int[] visitAwake(int number, long[] bits, Prober prober) {
    Vertex vertex = automaton.vertices.get(number);
    for (int index = 0; index < events.length; index++) {
      if (events[index].kind == Event.Kind.MESSAGE && !prober.isIdle(vertex.local, events[index])) {
        Bits.add(bits, index);
      }
    }
    return successors(vertex.out);
  }

  /** One vertex of the walk along the events that commute with {@code event}. */
  private int[] visitWalk(int number, Event event, long[] bits, Prober prober) {
    Vertex vertex = automaton.vertices.get(number);
    for (int index = 0; index < events.length; index++) {
      if (events[index] != event && conflictsAt(vertex.local, events[index], event, prober)) {
        Bits.add(bits, index);
      }
    }
    Move[] outcomes = prober.outcomes(vertex.local, event);
    for (int i = 0; outcomes != null && i < outcomes.length; i++) {
      bits[words] |= visibility(outcomes[i], prober);
    }
    List<Move> onward = new ArrayList<>();
    for (Move first : vertex.out) {
      if (first.event != event
          && !Bits.has(bits, inbox.index(first.event))
          && plan.tuning.keeps(Condition.CONFLICTS_WALK_AHEAD)) {
        onward.add(first);
        bits[words] |= MOVES_ON;
      }
    }
    return successors(onward);
  }

  private boolean conflictsAt(Local local, Event other, Event event, Prober prober) {
    Tuning tuning = plan.tuning;
    if (other.kind == Event.Kind.TIMER && !tuning.keeps(Condition.INBOX_HAS_TIMERS)) {
      return false;
    }
    if (prober.isIdle(local, other)) {
      boolean isAStep =
          other.kind == Event.Kind.MESSAGE
              && plan.idleDeliveriesAreSteps()
              && tuning.keeps(Condition.CONFLICTS_INCLUDE_AWAKENED_MESSAGES);
      return isAStep && !prober.commute(local, other, event);
    }
    return (automaton.isCapped() && tuning.keeps(Condition.NOTHING_COMMUTES_PAST_THE_CAP))
        || !prober.commute(local, other, event);
  }

  private int[] successors(List<Move> steps) {
    int[] numbers = new int[steps.size()];
    int count = 0;
    for (Move first : steps) {
      for (Move move = first; move != null && move.fault == Move.Fault.NONE; move = move.sibling) {
        numbers = count < numbers.length ? numbers : Arrays.copyOf(numbers, 2 * count);
        numbers[count++] = automaton.known(move.next).number;
      }
    }
    return count == numbers.length ? numbers : Arrays.copyOf(numbers, count);
  }
}
