package dev.testlab.internal.learned;

import dev.testlab.internal.learned.NodeAutomaton.Vertex;
import dev.testlab.internal.model.World;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Picks the events to run in a state: it closes a set around each key, and takes the one with the
 * fewest events to run. Hot: a set is a bitset over the inbox. One thread uses an instance at a
 * time.
 */
final class SetChooser {
  private final Facts facts;
  private final Inbox inbox;
  private final Plan plan;
  private final Prober prober;
  private final Semantics semantics;
  private final int historyNode;
  private final boolean followsRuns;
  private final IntConsumer adder = this::add;

  // Of the state at hand.
  private final Vertex[] vertices;
  private final long[] enabled;
  private final long[] runnable;
  private final long[] closedKeys;

  /** The enabled events that report an operation. Their order matters even across nodes. */
  private final long[] reporting;

  /** By the bit of a message that waits in a FIFO queue: the bit of that queue's head. */
  private final int[] heads;

  private final long[] queued;
  private long[] set;
  private long[] best;
  private final int[] pending;
  private int pendingCount;
  private Event[] keys = new Event[8];

  SetChooser(Facts facts, Plan plan, Prober prober) {
    this.facts = facts;
    this.inbox = facts.inbox;
    this.plan = plan;
    this.prober = prober;
    this.semantics = prober.semantics();
    vertices = new Vertex[semantics.layout.nodes];
    enabled = new long[inbox.words()];
    runnable = enabled.clone();
    closedKeys = enabled.clone();
    reporting = enabled.clone();
    historyNode = semantics.definition.world().historyNode;
    followsRuns = semantics.layout.followsRuns;
    queued = enabled.clone();
    set = enabled.clone();
    best = enabled.clone();
    pending = new int[Long.SIZE * enabled.length];
    heads = pending.clone();
  }

  /** Chooses among the first {@code count} enabled {@code steps}. Returns false if all must run. */
  boolean choose(int[] states, int at, Move[] steps, int count) {
    if (!read(states, at, steps, count)) {
      return false;
    }
    int bestSize = 0;
    for (long word : runnable) {
      bestSize += Long.bitCount(word);
    }
    int keyCount = bestSize > 1 ? findKeys(steps, count) : 0;
    boolean found = false;
    Arrays.fill(closedKeys, 0);
    for (int i = keyCount - 1; i >= 0 && bestSize > 1; i--) {
      int key = inbox.bit(keys[i].id());
      int size = close(key, bestSize);
      Bits.add(closedKeys, key);
      if (size < bestSize) {
        long[] smaller = set;
        set = best;
        best = smaller;
        bestSize = size;
        found = true;
      }
    }
    return found;
  }

  /** Tells whether the last set chosen has an enabled event. */
  boolean hasChosen(Event event) {
    return Bits.has(best, inbox.bit(event.id()));
  }

  /** Returns false if the state has something that the automaton does not know. */
  private boolean read(int[] states, int at, Move[] steps, int count) {
    for (int node = 0; node < vertices.length; node++) {
      if (node == historyNode) {
        continue;
      }
      Vertex vertex = facts.vertex(states, at, node);
      if (vertex == null) {
        return false;
      }
      vertices[node] = vertex;
    }
    Arrays.fill(enabled, 0);
    Arrays.fill(runnable, 0);
    if (historyNode != World.ABSENT) {
      Arrays.fill(reporting, 0);
    }
    for (int i = 0; i < count; i++) {
      int bit = inbox.bit(steps[i].event.id());
      if (bit < 0) {
        return false;
      }
      Bits.add(enabled, bit);
      if (historyNode != World.ABSENT
          && reports(steps[i])
          && plan.tuning.keeps(Condition.A_SET_WITH_A_REPORT_IS_GIVEN_UP)) {
        Bits.add(reporting, bit);
      }
      if (!steps[i].idle
          || (steps[i].event.kind == Event.Kind.MESSAGE && plan.idleDeliveriesAreSteps())) {
        Bits.add(runnable, bit);
      }
    }
    return !semantics.definition.network().fifo() || readQueues(states, at);
  }

  private static boolean reports(Move first) {
    Move move = first;
    while (move != null && move.reports.isEmpty()) {
      move = move.sibling;
    }
    return move != null;
  }

  private boolean readQueues(int[] states, int at) {
    Arrays.fill(queued, 0);
    Event head = null;
    for (int i = at + semantics.layout.messages; i < at + states[at]; i++) {
      Event message = semantics.parts.event(states[i]);
      int bit = inbox.bit(message.id());
      if (bit < 0) {
        return false;
      }
      head =
          head != null && head.sender == message.sender && head.receiver == message.receiver
              ? head
              : message;
      Bits.add(queued, bit);
      heads[bit] = inbox.bit(head.id());
    }
    return true;
  }

  /**
   * Lists the keys by the hash of their content. Of two sets of one size, the higher key's wins.
   */
  private int findKeys(Move[] steps, int count) {
    keys = count <= keys.length ? keys : new Event[2 * count];
    int keyCount = 0;
    for (int i = 0; i < count; i++) {
      Event event = steps[i].event;
      if (!steps[i].idle
          && facts.ofNode[event.receiver].isKey(vertices[event.receiver], event, prober)) {
        keys[keyCount++] = event;
      }
    }
    Arrays.sort(keys, 0, keyCount, Event.BY_CONTENT);
    return keyCount;
  }

  /**
   * Returns how many events of the set around {@code key} would run, or {@code bound} if not fewer.
   */
  private int close(int key, int bound) {
    Arrays.fill(set, 0);
    pendingCount = 0;
    add(key);
    int size = 0;
    while (pendingCount > 0) {
      int bit = pending[--pendingCount];
      // A set with an earlier key in it holds all of that key's set, and so cannot win.
      if ((Bits.has(runnable, bit) && ++size >= bound)
          || Bits.has(closedKeys, bit)
          || (historyNode != World.ABSENT && Bits.has(reporting, bit))
          || (followsRuns && Bits.has(runnable, bit) && !mayComeEarly(inbox.event(bit)))) {
        return bound;
      }
      addRequirements(bit);
    }
    return size;
  }

  private boolean mayComeEarly(Event event) {
    return facts.ofNode[event.receiver].mayComeEarly(vertices[event.receiver], event, prober);
  }

  private void addRequirements(int bit) {
    Event event = inbox.event(bit);
    if (event.kind == Event.Kind.MESSAGE && !Bits.has(enabled, bit)) {
      if (Bits.has(queued, bit)) {
        if (plan.tuning.keeps(Condition.QUEUED_MESSAGE_ADDS_HEAD)) {
          add(heads[bit]);
        }
      } else if (plan.tuning.keeps(Condition.ABSENT_MESSAGE_ADDS_SENDERS)) {
        facts.ofNode[event.sender].forEachSender(vertices[event.sender], bit, prober, adder);
      }
    } else if ((!event.kind.isFault()
            || Bits.has(enabled, bit)
            || vertices[event.receiver].local.isDown())
        && (Bits.has(runnable, bit) || plan.tuning.keeps(Condition.IDLE_EVENT_ADDS_CONFLICTS))) {
      long[] conflicts =
          facts.ofNode[event.receiver].conflicts(vertices[event.receiver], event, prober);
      int first = inbox.firstWord[event.receiver];
      for (int word = first; word < inbox.firstWord[event.receiver + 1]; word++) {
        for (long fresh = conflicts[word - first] & ~set[word]; fresh != 0; fresh &= fresh - 1) {
          add(Long.SIZE * word + Long.numberOfTrailingZeros(fresh));
        }
      }
    }
  }

  private void add(int bit) {
    if (!Bits.has(set, bit)) {
      Bits.add(set, bit);
      pending[pendingCount++] = bit;
    }
  }
}
