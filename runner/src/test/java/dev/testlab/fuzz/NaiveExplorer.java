package dev.testlab.fuzz;

import dev.testlab.fuzz.NaiveLiveness.Edge;
import dev.testlab.fuzz.NaiveNode.Ending;
import dev.testlab.fuzz.NaiveNode.Memory;
import dev.testlab.fuzz.NaiveNode.Packet;
import dev.testlab.fuzz.Program.Check;
import dev.testlab.fuzz.Program.Msg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The semantics written down a second time, as plainly as possible: a queue, and a HashMap of
 * immutable states. It shares nothing with the engine but the API's interfaces.
 */
final class NaiveExplorer {
  static final String THROWS = "no_exception_in_handler";

  /** Trying every order of more takes too long. */
  private static final int MAX_HISTORY = 10;

  /**
   * @param shortest for each violated property, the fewest steps to a violation; 0 for liveness
   * @param views for each property, every view that it applies to
   */
  record Report(
      int states,
      long transitions,
      Map<String, Integer> shortest,
      Set<String> reached,
      Map<String, Set<List<Integer>>> views,
      List<Integer> statesByDepth) {}

  /** The faults used, and {@code cut}: the links that the partition in force has cut. */
  private record Faults(
      int drops, int copies, List<Integer> restarts, int partitions, Set<Integer> cut) {}

  private record State(
      List<Memory> nodes, List<Packet> network, Faults faults, List<NaiveHistory.Entry> history) {
    State with(List<Packet> otherNetwork, Faults otherFaults) {
      return new State(nodes, otherNetwork, otherFaults, history);
    }
  }

  private final Program program;
  private final Program.Net net;
  private final List<NaiveNode> nodes;
  private final Map<State, Integer> numbers = new HashMap<>();
  private final List<State> states = new ArrayList<>();
  private final List<Integer> depths = new ArrayList<>();
  private final Map<Integer, List<Edge<Integer>>> edges = new HashMap<>();
  private final Set<Integer> ends = new HashSet<>();
  private final Map<String, Integer> shortest = new TreeMap<>();
  private final Set<String> reached = new TreeSet<>();
  private final Map<String, Set<List<Integer>>> views = new TreeMap<>();
  private long transitions;

  /** The state being expanded, or -1. */
  private int current = -1;

  NaiveExplorer(Program program) {
    this.program = program;
    this.net = program.net();
    this.nodes =
        IntStream.range(0, program.roles().size())
            .mapToObj(node -> new NaiveNode(program, node))
            .toList();
  }

  /** Returns null if there are more than {@code maxStates}. */
  Report explore(int maxStates) {
    program.checks().forEach(check -> views.put(check.name(), new HashSet<>()));
    start(
        new State(
            List.of(),
            List.of(),
            new Faults(0, 0, Collections.nCopies(program.budgets().size(), 0), 0, Set.of()),
            List.of()));
    List<Integer> statesByDepth = new ArrayList<>();
    for (current = 0; current < states.size(); current++) {
      State state = states.get(current);
      if (states.size() > maxStates || state.history().size() > MAX_HISTORY) {
        return null;
      }
      int depth = depths.get(current);
      if (statesByDepth.size() == depth) {
        statesByDepth.add(0);
      }
      statesByDepth.set(depth, statesByDepth.get(depth) + 1);
      edges.put(current, new ArrayList<>());
      if (expand(state)) {
        ends.add(current);
      }
      check(state, depth);
    }
    program.checks().stream().filter(Check::isLiveness).forEach(this::checkLiveness);
    return new Report(states.size(), transitions, shortest, reached, views, statesByDepth);
  }

  private void start(State partial) {
    int node = partial.nodes().size();
    if (node == nodes.size()) {
      visit(partial, null);
      return;
    }
    for (Ending ending : nodes.get(node).start()) {
      if (ending.memory() == null) {
        shortest.put(THROWS, 0);
      } else {
        start(
            new State(
                NaiveNode.concat(partial.nodes(), List.of(ending.memory())),
                withSent(partial.network(), ending.sends()),
                partial.faults(),
                NaiveNode.concat(partial.history(), ending.reports())));
      }
    }
  }

  /** Takes every step, and returns whether the state is an end. */
  private boolean expand(State state) {
    boolean isEnd = state.faults().cut().isEmpty();
    for (int node = 0; node < nodes.size(); node++) {
      Memory memory = state.nodes().get(node);
      if (canStrike(state, node) && !memory.isDown()) {
        take(
            state,
            node,
            null,
            nodes
                .get(node)
                .strike(new Ending(memory, List.of(), List.of(), false), budget(node).downtime()));
      }
      if (memory.isDown() && budget(node).downtime() == Program.Downtime.A_WHILE) {
        isEnd = false;
        take(state, node, node, nodes.get(node).recover(memory, downtimeInside(state, node)));
      }
      for (Map.Entry<Msg, Long> timer : memory.timers().entrySet()) {
        isEnd = false;
        take(
            state,
            node,
            List.of(node, timer.getKey(), timer.getValue()),
            handle(state, new Packet(node, node, timer.getKey())));
      }
    }
    partitionOrHeal(state);
    List<Packet> network = state.network();
    for (int i = 0; i < network.size(); i++) {
      boolean repeatsOrWaits =
          i > 0
              && (net.fifo()
                  ? network.get(i - 1).link() == network.get(i).link()
                  : network.get(i - 1).equals(network.get(i)));
      if (!repeatsOrWaits) {
        transitions++;
        isEnd &= !deliver(state, i);
      }
    }
    return isEnd;
  }

  private void take(State state, int node, Object event, List<Ending> endings) {
    transitions++;
    endings.forEach(ending -> step(state, node, event, ending));
  }

  private void partitionOrHeal(State state) {
    Faults used = state.faults();
    Features features = program.features();
    if (!used.cut().isEmpty()) {
      transitions++;
      visit(
          state.with(
              state.network(),
              new Faults(
                  used.drops(), used.copies(), used.restarts(), used.partitions(), Set.of())),
          "heal");
      return;
    }
    Set<Set<Integer>> cuts = new HashSet<>();
    List<Integer> listed = features.partitioned();
    for (int side = 1;
        side < (1 << listed.size()) - 1 && used.partitions() < features.partitions();
        side++) {
      Set<Integer> out = new HashSet<>();
      Set<Integer> both = new HashSet<>();
      for (int from = 0; from < listed.size(); from++) {
        for (int to = 0; to < listed.size(); to++) {
          if ((side >> from) % 2 == 1 && (side >> to) % 2 == 0) {
            out.add(8 * listed.get(from) + listed.get(to));
            both.addAll(
                List.of(
                    8 * listed.get(from) + listed.get(to), 8 * listed.get(to) + listed.get(from)));
          }
        }
      }
      cuts.addAll(features.oneWay() ? List.of(both, out) : List.of(both));
    }
    for (Set<Integer> cut : cuts) {
      transitions++;
      visit(
          state.with(
              state.network(),
              new Faults(used.drops(), used.copies(), used.restarts(), used.partitions() + 1, cut)),
          null);
    }
  }

  /** Returns whether the message counts as pending. */
  private boolean deliver(State state, int index) {
    Packet packet = state.network().get(index);
    Faults used = state.faults();
    List<Packet> rest = new ArrayList<>(state.network());
    if (!net.keepsAll()) {
      rest.remove(index);
    }
    if (used.cut().contains(packet.link())) {
      visit(state.with(rest, used), packet);
      return true;
    }
    boolean isPending = !net.keepsAll();
    for (Ending ending : handle(state, packet)) {
      State next = step(state.with(rest, used), packet.to(), packet, ending);
      isPending |= !ending.struck() && !state.equals(next);
      if (used.copies() < net.copies()) {
        step(
            state.with(
                state.network(),
                new Faults(
                    used.drops(),
                    used.copies() + 1,
                    used.restarts(),
                    used.partitions(),
                    used.cut())),
            packet.to(),
            packet,
            ending);
      }
    }
    if (used.drops() < net.drops()) {
      visit(
          state.with(
              rest,
              new Faults(
                  used.drops() + 1, used.copies(), used.restarts(), used.partitions(), used.cut())),
          packet);
    }
    return isPending;
  }

  private List<Ending> handle(State state, Packet packet) {
    int node = packet.to();
    return nodes.get(node).handle(state.nodes().get(node), packet, downtimeInside(state, node));
  }

  private Program.Downtime downtimeInside(State state, int node) {
    return canStrike(state, node) && budget(node).insideHandlers() ? budget(node).downtime() : null;
  }

  private State step(State state, int node, Object event, Ending ending) {
    if (ending.memory() == null) {
      shortest.putIfAbsent(THROWS, depths.get(current) + 1);
      edges.get(current).add(new Edge<>(event, null));
      return null;
    }
    List<Memory> memories = new ArrayList<>(state.nodes());
    memories.set(node, ending.memory());
    Faults used = state.faults();
    List<Integer> restarts = new ArrayList<>(used.restarts());
    if (ending.struck()) {
      restarts.set(budgetOf(node), restarts.get(budgetOf(node)) + 1);
    }
    State next =
        new State(
            memories,
            withSent(state.network(), ending.sends()),
            new Faults(used.drops(), used.copies(), restarts, used.partitions(), used.cut()),
            NaiveNode.concat(state.history(), ending.reports()));
    visit(next, event);
    // For fairness, resetting a timer is as good as firing it.
    state
        .nodes()
        .get(node)
        .timers()
        .forEach(
            (timer, due) -> {
              if (ending.reset().contains(timer)) {
                visit(next, List.of(node, timer, due));
              }
            });
    return next;
  }

  private List<Packet> withSent(List<Packet> network, List<Packet> sends) {
    List<Packet> all = new ArrayList<>(network);
    for (Packet sent : sends) {
      if (!net.keepsAll() || !all.contains(sent)) {
        all.add(sent);
      }
    }
    all.sort(Comparator.comparingInt(net.fifo() ? Packet::link : Packet::code));
    return all;
  }

  private void visit(State state, Object event) {
    Integer known = numbers.putIfAbsent(state, states.size());
    if (current >= 0) {
      edges.get(current).add(new Edge<>(event, known != null ? known : states.size()));
    }
    if (known == null) {
      states.add(state);
      depths.add(current < 0 ? 0 : depths.get(current) + 1);
    }
  }

  private List<Integer> view(Check check, State state) {
    List<Integer> readings = new ArrayList<>();
    for (int node : check.nodes()) {
      Memory memory = state.nodes().get(node);
      readings.add(
          switch (check.source()) {
            case FIELDS -> check.reading().applyAsInt(nodes.get(node).actor(memory));
            case UP -> memory.isDown() ? 1 : 0;
            case EFFECTS ->
                memory.lasting().effects().entrySet().stream()
                    .mapToInt(done -> Program.weight(done.getKey()) * done.getValue())
                    .sum();
          });
    }
    return program.view(check, readings);
  }

  private void check(State state, int depth) {
    if (!state.history().isEmpty() && !NaiveHistory.isLinearizable(state.history())) {
      shortest.putIfAbsent(Features.LINEARIZABLE, depth);
    }
    for (Check check : program.checks()) {
      if (check.kind() == Program.Kind.AT_END && !ends.contains(current)) {
        continue;
      }
      List<Integer> view = view(check, state);
      if (!views.get(check.name()).add(view) || check.isLiveness()) {
        continue;
      }
      boolean holds = check.holds().test(view);
      if (check.kind() == Program.Kind.SOMETIMES && holds) {
        reached.add(check.name());
      } else if (check.kind() != Program.Kind.SOMETIMES && !holds) {
        shortest.putIfAbsent(check.name(), depth);
      }
    }
  }

  private void checkLiveness(Check check) {
    List<Boolean> isMet =
        states.stream().map(state -> check.holds().test(view(check, state))).toList();
    List<Integer> triggers =
        IntStream.range(0, states.size())
            .filter(
                state ->
                    check.kind() == Program.Kind.EVENTUALLY
                        ? depths.get(state) == 0
                        : check.trigger().test(view(check, states.get(state))))
            .boxed()
            .toList();
    if (new NaiveLiveness<>(edges, isMet::get).isViolated(triggers, ends)) {
      shortest.put(check.name(), 0);
    }
  }

  private int budgetOf(int node) {
    return IntStream.range(0, program.budgets().size())
        .filter(budget -> program.budgets().get(budget).nodes().contains(node))
        .findFirst()
        .orElse(-1);
  }

  private Program.Budget budget(int node) {
    return program.budgets().get(budgetOf(node));
  }

  private boolean canStrike(State state, int node) {
    return budgetOf(node) >= 0
        && state.faults().restarts().get(budgetOf(node)) < budget(node).restarts();
  }
}
