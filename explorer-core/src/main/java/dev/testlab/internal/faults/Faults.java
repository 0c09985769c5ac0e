package dev.testlab.internal.faults;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.model.RestartGroup.Downtime;
import dev.testlab.internal.model.World;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.StepTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The faults that one model has declared. It asks each for its part, so nobody else needs to know
 * which there are. Threads share it.
 */
public final class Faults {
  private static final int[] NO_COUNTERS = {};

  public final Layout layout;
  public final NetworkCuts cuts;

  /** Whether some fault needs more than its budget to be enabled. */
  public final boolean hasConditions;

  private final World world;
  private final StepTable table;

  /** In the order of their counters, which checkpoints rely on. Partitions are the last. */
  private final List<SharedFault> shared;

  // By node.
  private final @Nullable Outages[] outages;
  private final Event[] restarts;
  private final int[] restartCounters;
  private final List<List<NodeFault>> inside = new ArrayList<>();

  /**
   * For each node that can restart: the id of the event, the place of its counter, and the budget.
   */
  private final int[] outageTable;

  public Faults(Definition definition, StepTable table, Codec codec) {
    this.world = definition.world();
    this.table = table;
    int nodes = definition.nodes().size();
    shared = MessageFault.of(definition.network());
    outages = new Outages[nodes];
    restartCounters = new int[nodes];
    boolean hasCrashes = false;
    for (RestartGroup group : definition.restarts()) {
      if (group.budget() > 0 && !group.nodes().isEmpty()) {
        Outages fault = Outages.of(group, definition);
        for (int node : group.nodes()) {
          outages[node] = fault;
          restartCounters[node] = Layout.LOCALS + nodes + shared.size();
        }
        shared.add(fault);
        hasCrashes |= group.downtime() != Downtime.NONE;
      }
    }
    restarts = new Event[nodes];
    for (int node = 0; node < nodes; node++) {
      Event.Kind kind = downtime(node) == Downtime.NONE ? Event.Kind.RESTART : Event.Kind.CRASH;
      restarts[node] = table.event(kind, node, Event.NO_NUMBER);
      inside.add(
          world.time == null && world.diskFaults.isEmpty()
              ? List.of()
              : NodeFault.all(world, node));
    }

    cuts = new NetworkCuts(definition, table, codec);
    if (world.partitions > 0) {
      shared.add(cuts);
    }
    hasConditions = hasCrashes || world.partitions > 0;
    layout = new Layout(definition, shared.stream().map(SharedFault::counter).toList());
    outageTable =
        IntStream.range(0, nodes)
            .filter(this::canRestart)
            .flatMap(
                node ->
                    IntStream.of(
                        restarts[node].id(),
                        restartCounters[node],
                        layout.budget(restartCounters[node])))
            .toArray();
  }

  /**
   * Appends the ids of the restarts and crashes that have budget left, and returns the new count.
   * Hot.
   */
  public int listOutages(int[] states, int at, int[] out, int from) {
    int count = from;
    int[] table = outageTable;
    for (int i = 0; i < table.length; i += 3) {
      out[count] = table[i];
      count += (states[at + table[i + 1]] - table[i + 2]) >>> 31;
    }
    return count;
  }

  /** Returns the partitions that can form in a state. */
  public List<Event> partitions(int[] states, int at) {
    boolean canForm =
        world.partitions > 0
            && layout.budgetLeftBit(states, at, layout.obligations - 1) == 1
            && network(states, at).timers.length == 0;
    return canForm ? cuts.forming : List.of();
  }

  private Local network(int[] states, int at) {
    return table.local(states[at + Layout.LOCALS + world.networkNode]);
  }

  /** Tells whether a state's budgets and its partition allow {@code move}. Hot. */
  public boolean allow(int[] states, int at, Move move) {
    return layout.canSpend(states, at, move.spends)
        && (move.gated && cuts.isCut(network(states, at), move.event))
            == (move.fault == Move.Fault.CUT);
  }

  /** Tells whether the network can do that to an event. */
  public boolean canStrike(Move.Fault fate, Event event) {
    boolean isMessage = event.kind == Event.Kind.MESSAGE && event.receiver != world.historyNode;
    for (int i = 0; isMessage && i < shared.size(); i++) {
      if (shared.get(i).fateOf(event) == fate) {
        return true;
      }
    }
    return false;
  }

  public Move.Cost costOf(Event event, Move.Fault fate, int interruptions) {
    boolean isFree = fate == Move.Fault.NONE && interruptions == 0 && !event.kind.isFault();
    int[] spends =
        isFree ? NO_COUNTERS : spends(Action.of(event.kind, fate), event.receiver, interruptions);
    return new Move.Cost(fate, spends, cuts.canCut(event));
  }

  private int[] spends(Action action, int node, int interruptions) {
    int[] spends = NO_COUNTERS;
    for (int i = 0; i < shared.size(); i++) {
      int from = spends.length;
      spends = Arrays.copyOf(spends, from + shared.get(i).unitsSpent(action, node, interruptions));
      Arrays.fill(spends, from, spends.length, layout.counters + i);
    }
    return spends;
  }

  /**
   * Adds the faults of a recorded step to the counters of {@code state}, or returns false if the
   * model does not allow them.
   */
  public boolean trySpend(
      int[] state, Action action, int node, int interruptions, List<String> choices) {
    boolean isOutage = action == Action.RESTART || action == Action.CRASH;
    boolean isFault =
        isOutage
            || action == Action.PARTITION
            || (action.fault() != Move.Fault.NONE && action != Action.CUT);
    int[] spends = spends(action, node, interruptions);
    if (spends.length < interruptions + (isFault ? 1 : 0)
        || (isOutage && Action.of(restarts[node].kind, Move.Fault.NONE) != action)
        || (interruptions > 0 && !canInterrupt(node, 0))
        || !layout.canSpend(state, 0, spends)) {
      return false;
    }
    Arrays.stream(spends).forEach(counter -> state[counter]++);
    return choices.isEmpty()
        || NodeFault.all(world, node).stream()
            .noneMatch(fault -> fault.budget() == 0 && choices.stream().anyMatch(fault.isChoice()));
  }

  /** Returns the restart or the crash of a node. */
  public Event restart(int node) {
    return restarts[node];
  }

  public boolean canRestart(int node) {
    return outages[node] != null;
  }

  public Downtime downtime(int node) {
    Outages fault = outages[node];
    return fault == null ? Downtime.NONE : fault.group().downtime();
  }

  /**
   * Tells whether a restart or crash can strike inside a step of {@code node} that has had some.
   */
  public boolean canInterrupt(int node, int outagesInStep) {
    Outages fault = outages[node];
    return fault != null && fault.canInterrupt(outagesInStep);
  }

  /** Tells whether two nodes have the same faults and budgets, as symmetric ones must. */
  public boolean treatAlike(int node, int other) {
    return restartCounters[node] == restartCounters[other]
        && budgetsOf(node).equals(budgetsOf(other));
  }

  private List<Integer> budgetsOf(int node) {
    return inside.get(node).stream().map(NodeFault::budget).toList();
  }

  /** Returns the ways in which faults can strike at a site, in a node that has these extras. */
  public List<NodeFault.Strike> strikesAt(
      NodeFault.Site site, String name, int node, Extras extras) {
    List<NodeFault.Strike> strikes = new ArrayList<>();
    for (NodeFault fault : inside.get(node)) {
      if (fault.site() == site && fault.timesIn(extras) < fault.budget()) {
        fault.strikes().apply(name).forEach(strike -> strikes.add(fault.counted(strike)));
      }
    }
    return strikes;
  }

  /** Returns the names of all that have a budget. */
  public List<String> names() {
    Set<String> names = new LinkedHashSet<>();
    shared.forEach(fault -> names.add(fault.counter().name()));
    inside.stream()
        .flatMap(List::stream)
        .filter(fault -> fault.budget() > 0 && !fault.name().isEmpty())
        .forEach(fault -> names.add(fault.name()));
    return List.copyOf(names);
  }

  public String nameOf(int counter) {
    return shared.get(counter - layout.counters).counter().name();
  }

  /** Returns the names of the faults that a node has counted itself in {@code move}. */
  public List<String> namesInside(Move move) {
    return inside.get(move.from.node).stream()
        .filter(fault -> fault.timesIn(move.next.extras) > fault.timesIn(move.from.extras))
        .map(NodeFault::name)
        .toList();
  }
}
