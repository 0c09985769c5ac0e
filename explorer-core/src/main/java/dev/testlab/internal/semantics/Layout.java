package dev.testlab.internal.semantics;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.model.World;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Where things are in a state. A state is a run of ints inside some array: its own length, the id
 * of each node's local, each fault counter that has a budget, then the ids of the messages in
 * flight.
 */
public final class Layout {
  /** The place of the first node's local. */
  public static final int LOCALS = 1;

  /** The ways for restarts to interrupt each other multiply with each one more. */
  public static final int MAX_RESTARTS_IN_A_STEP = 3;

  private static final int NO_COUNTER = -1;
  private static final int[] NO_COUNTERS = {};

  public final int nodes;

  /** The place of the first fault counter. */
  public final int counters;

  /** The place of the first message. */
  public final int messages;

  /** The nodes that have a budget of restarts or crashes. */
  final int[] restartable;

  /** Whether a step depends on and changes no node but its own. */
  final boolean nodesAreApart;

  /** Whether more than budgets, timers and the network decide what is enabled. */
  final boolean hasConditions;

  private final RestartGroup.Downtime[] downtimes;
  private final String[] counterNames;
  private final int partitionCounter;

  private final int[] budgets;
  private final long[] counterHashes;
  private final int[] restartCounters;
  private final boolean[] interruptible;
  private final int dropCounter;
  private final int keepCounter;

  Layout(Definition definition) {
    nodes = definition.nodes().size();
    counters = LOCALS + nodes;
    budgets = new int[counters + 3 + definition.restarts().size()];
    counterNames = new String[budgets.length];
    downtimes = new RestartGroup.Downtime[nodes];
    Arrays.fill(downtimes, RestartGroup.Downtime.NONE);
    counterHashes = new long[budgets.length];
    restartCounters = new int[nodes];
    interruptible = new boolean[nodes];
    Arrays.fill(restartCounters, NO_COUNTER);
    int next = counters;
    dropCounter =
        definition.network().maxDrops() > 0
            ? declare(next++, definition.network().maxDrops(), "drops")
            : NO_COUNTER;
    keepCounter =
        definition.network().maxCopies() > 0
            ? declare(next++, definition.network().maxCopies(), "copies")
            : NO_COUNTER;
    for (RestartGroup group : definition.restarts()) {
      if (group.budget() > 0 && !group.nodes().isEmpty()) {
        int counter =
            declare(
                next++,
                group.budget(),
                (group.downtime() == RestartGroup.Downtime.NONE ? "restarts of " : "crashes of ")
                    + definition.nodes().get(group.nodes().get(0)).name());
        counterNames[counter] += group.nodes().size() > 1 ? " and others" : "";
        for (int node : group.nodes()) {
          restartCounters[node] = counter;
          interruptible[node] = group.insideHandlers();
          downtimes[node] = group.downtime();
        }
      }
    }
    World world = definition.world();
    partitionCounter =
        world.partitions > 0 ? declare(next++, world.partitions, "partitions") : NO_COUNTER;
    // A send and a delivery of one message decide by their order whether it is owed.
    nodesAreApart =
        world.networkNode == World.ABSENT
            && world.historyNode == World.ABSENT
            && !definition.tracksOwedMessages();
    hasConditions =
        world.networkNode != World.ABSENT
            || definition.hasVirtualTime()
            || !Arrays.asList(downtimes).stream().allMatch(RestartGroup.Downtime.NONE::equals);
    messages = next;
    restartable = IntStream.range(0, nodes).filter(this::canRestart).toArray();
  }

  private int declare(int counter, int budget, String tag) {
    budgets[counter] = budget;
    counterNames[counter] = tag;
    // A counter adds its hash once per unit. An odd hash gives every count another sum.
    counterHashes[counter] = Hashes.of(tag) | 1;
    return counter;
  }

  public RestartGroup.Downtime downtime(int node) {
    return downtimes[node];
  }

  String counterName(int counter) {
    return counterNames[counter];
  }

  boolean canPartition(int[] states, int at) {
    return partitionCounter != NO_COUNTER && hasBudgetLeft(states, at, partitionCounter);
  }

  public int budget(int counter) {
    return budgets[counter];
  }

  long counterHash(int counter) {
    return counterHashes[counter];
  }

  public boolean canDrop() {
    return dropCounter != NO_COUNTER;
  }

  public boolean canKeep() {
    return keepCounter != NO_COUNTER;
  }

  public boolean canRestart(int node) {
    return restartCounters[node] != NO_COUNTER;
  }

  /** Tells whether a restart can strike inside the handlers of {@code node}. */
  public boolean isInterruptible(int node) {
    return interruptible[node];
  }

  /** Tells whether a restart can strike inside a step of {@code node} that has had some. */
  boolean canInterrupt(int node, int restartsInStep) {
    return interruptible[node]
        && restartsInStep < Math.min(budgets[restartCounters[node]], MAX_RESTARTS_IN_A_STEP);
  }

  /** Tells whether two nodes have the same rules and budget for restarts. */
  public boolean shareRestarts(int node, int other) {
    return restartCounters[node] == restartCounters[other];
  }

  /** Returns 1 if a node that can restart has budget left, or else 0. */
  int restartsLeftBit(int[] states, int at, int node) {
    int counter = restartCounters[node];
    return (states[at + counter] - budgets[counter]) >>> 31;
  }

  public int faultsUsed(int[] states, int at) {
    return Arrays.stream(states, at + counters, at + messages).sum();
  }

  private boolean hasBudgetLeft(int[] states, int at, int counter) {
    return states[at + counter] < budgets[counter];
  }

  /** Tells whether a state has a unit left for each of {@link Move#spends}. */
  boolean canSpend(int[] states, int at, int[] spends) {
    for (int i = 0, taken = 0; i < spends.length; i++) {
      taken = i > 0 && spends[i] == spends[i - 1] ? taken + 1 : 0;
      if (states[at + spends[i]] + taken >= budgets[spends[i]]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Adds the faults of a step to the counters of {@code state}, or returns false if it has no such
   * budget left.
   */
  public boolean trySpend(
      int[] state, Event.Kind kind, int node, Move.Fault fault, int interruptions) {
    int[] spends = countersSpent(kind, node, fault, interruptions);
    if ((fault == Move.Fault.DROP && !canDrop())
        || (fault == Move.Fault.KEEP && !canKeep())
        || Arrays.stream(spends).anyMatch(counter -> counter == NO_COUNTER)
        || !canSpend(state, 0, spends)) {
      return false;
    }
    Arrays.stream(spends).forEach(counter -> state[counter]++);
    return true;
  }

  int[] countersSpent(Event.Kind kind, int node, Move.Fault fault, int interruptions) {
    if (kind == Event.Kind.PARTITION) {
      return new int[] {partitionCounter};
    }
    int network =
        fault == Move.Fault.DROP
            ? dropCounter
            : fault == Move.Fault.KEEP ? keepCounter : NO_COUNTER;
    int first = network == NO_COUNTER ? 0 : 1;
    int count = first + interruptions + (kind.isFault() ? 1 : 0);
    int[] spends = count == 0 ? NO_COUNTERS : new int[count];
    Arrays.fill(spends, 0, first, network);
    Arrays.fill(spends, first, count, restartCounters[node]);
    return spends;
  }
}
