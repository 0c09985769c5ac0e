package dev.testlab.fuzz;

import dev.testlab.fuzz.NaiveLiveness.Edge;
import dev.testlab.fuzz.NaiveNode.Ending;
import dev.testlab.fuzz.NaiveNode.Memory;
import dev.testlab.fuzz.NaiveNode.Packet;
import dev.testlab.fuzz.Program.Check;
import dev.testlab.fuzz.Program.Msg;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The semantics written down a second time, as plainly as possible: a queue, and a HashMap of
 * immutable states. It shares nothing with the engine but the API's interfaces.
 */
final class NaiveExplorer {
  static final String THROWS = "no_exception_in_handler";

  /** Trying every order of more takes too long. */
  private static final int MAX_HISTORY = 10;

  /** Up to here the engine's answer past the limit on timers is exact. */
  private static final int MAX_PAST_LIMIT = 100;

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

  /** {@code owed}: under {@code duplicating()}, the messages sent since their last delivery. */
  private record State(
      List<Memory> nodes,
      List<Packet> network,
      Set<Packet> owed,
      Faults faults,
      List<NaiveHistory.Entry> history) {
    State with(List<Packet> otherNetwork, Faults otherFaults) {
      return new State(nodes, otherNetwork, owed, otherFaults, history);
    }

    State owing(Set<Packet> other) {
      return new State(nodes, network, other, faults, history);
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

  /** By state: the transitions out of it. */
  private final List<Long> transitionsOf = new ArrayList<>();

  /** Whether this explores on from the end of a run that the limit on timers cut. */
  private final boolean isPastLimit;

  private boolean isTooLarge;

  /** The state being expanded, or -1. */
  private int current = -1;

  NaiveExplorer(Program program) {
    this(program, false);
  }

  private NaiveExplorer(Program program, boolean isPastLimit) {
    this.isPastLimit = isPastLimit;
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
            Set.of(),
            new Faults(0, 0, Collections.nCopies(program.budgets().size(), 0), 0, Set.of()),
            List.of()));

    for (current = 0; current < states.size(); current++) {
      State state = states.get(current);
      if (states.size() > maxStates || state.history().size() > MAX_HISTORY) {
        return null;
      }
      int depth = depths.get(current);
      long before = transitions;
      edges.put(current, new ArrayList<>());
      if (expand(state)) {
        ends.add(current);
      }
      transitionsOf.add(transitions - before);
      check(state, depth, false);
    }
    program.checks().stream().filter(Check::isLiveness).forEach(this::checkLiveness);
    return isTooLarge ? null : report();
  }

  /** A state counts once for each set of responses that some run to it owes. */
  private Report report() {
    record Place(int state, Set<Check> owed) {}
    List<Check> liveness = program.checks().stream().filter(Check::isLiveness).toList();
    BiFunction<Integer, Collection<Check>, Place> enter =
        (state, owed) ->
            new Place(
                state,
                liveness.stream()
                    .filter(check -> owes(check, states.get(state), owed.contains(check)))
                    .collect(Collectors.toSet()));
    List<Check> eventually =
        liveness.stream().filter(check -> check.kind() == Program.Kind.EVENTUALLY).toList();
    List<Place> level =
        IntStream.range(0, states.size())
            .filter(state -> depths.get(state) == 0)
            .mapToObj(state -> enter.apply(state, eventually))
            .toList();
    Set<Place> met = new HashSet<>(level);
    List<Integer> statesByDepth = new ArrayList<>();
    while (!level.isEmpty()) {
      statesByDepth.add(level.size());
      List<Place> next = new ArrayList<>();
      for (Place place : level) {
        edges.get(place.state()).stream()
            .filter(edge -> edge.target() != null)
            .map(edge -> enter.apply(edge.target(), place.owed()))
            .filter(met::add)
            .forEach(next::add);
      }
      level = next;
    }
    long all = met.stream().mapToLong(place -> transitionsOf.get(place.state())).sum();
    return new Report(met.size(), all, shortest, reached, views, statesByDepth);
  }

  private boolean owes(Check check, State state, boolean owedBefore) {
    return !holds(check, state)
        && (owedBefore
            || (check.kind() == Program.Kind.LEADS_TO && check.trigger().test(view(check, state))));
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
                withOwed(partial.owed(), null, ending.sends()),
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
      if (strikesLeft(state, node) > 0 && !memory.isDown()) {
        take(
            state,
            node,
            null,
            nodes
                .get(node)
                .strike(
                    new Ending(memory, List.of(), List.of(), 0),
                    downtime(node),
                    Math.max(0, strikesInside(state, node) - 1)));
      }
      if (memory.isDown() && budget(node).downtime() == Program.Downtime.A_WHILE) {
        isEnd = false;
        take(
            state,
            node,
            node,
            nodes.get(node).recover(memory, downtime(node), strikesInside(state, node)));
      }
      for (Map.Entry<Msg, NaiveNode.Timer> timer : memory.timers().entrySet()) {
        if (nodes.get(node).isAtLimit(memory) || !timer.getValue().after().isEmpty()) {
          continue;
        }
        isEnd = false;
        take(
            state,
            node,
            List.of(node, timer.getKey(), timer.getValue().due()),
            handle(state, new Packet(node, node, timer.getKey())));
      }
    }
    if (!isPastLimit) {
      partitionOrHeal(state);
    }
    List<Packet> network = state.network();
    for (int i = 0; i < network.size(); i++) {
      boolean repeatsOrWaits =
          i > 0
              && (net.fifo()
                  ? network.get(i - 1).link() == network.get(i).link()
                  : network.get(i - 1).equals(network.get(i)));
      if (!repeatsOrWaits && (!isPastLimit || isOwed(state, network.get(i)))) {
        transitions++;
        deliver(state, i);
      }
    }
    return isEnd && !hasPendingMessage(state);
  }

  private boolean isOwed(State state, Packet packet) {
    return !net.keepsAll() || state.owed().contains(packet);
  }

  private boolean hasPendingMessage(State state) {
    return net.keepsAll()
        ? state.owed().stream().anyMatch(packet -> matters(state, packet, new HashSet<>()))
        : !state.network().isEmpty();
  }

  /** Tells whether a message, or one that it gives rise to, does something to a node. */
  private boolean matters(State state, Packet packet, Set<Packet> met) {
    Memory memory = state.nodes().get(packet.to());
    return met.add(packet)
        && handle(state, packet).stream()
            .filter(ending -> !hasFault(memory, ending))
            .anyMatch(
                ending ->
                    !memory.equals(ending.memory())
                        || !ending.reports().isEmpty()
                        || ending.sends().stream().anyMatch(sent -> matters(state, sent, met)));
  }

  private static boolean hasFault(Memory before, Ending ending) {
    NaiveNode.Lasting was = before.lasting();
    NaiveNode.Lasting now = ending.memory() == null ? was : ending.memory().lasting();
    return ending.strikes() > 0
        || now.pauses() > was.pauses()
        || now.corruptions() > was.corruptions();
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

  private void deliver(State state, int index) {
    Packet packet = state.network().get(index);
    Faults used = state.faults();
    List<Packet> rest = new ArrayList<>(state.network());
    if (!net.keepsAll()) {
      rest.remove(index);
    }
    if (used.cut().contains(packet.link())) {
      visit(state.with(rest, used), packet);
      return;
    }

    for (Ending ending : handle(state, packet)) {
      step(state.with(rest, used), packet.to(), packet, ending);
      if (!isPastLimit && used.copies() < net.copies()) {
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
    if (!isPastLimit && used.drops() < net.drops()) {
      visit(
          state.with(
              rest,
              new Faults(
                  used.drops() + 1, used.copies(), used.restarts(), used.partitions(), used.cut())),
          packet);
    }
  }

  private List<Ending> handle(State state, Packet packet) {
    int node = packet.to();
    return nodes
        .get(node)
        .handle(state.nodes().get(node), packet, downtime(node), strikesInside(state, node));
  }

  private Program.Downtime downtime(int node) {
    return budgetOf(node) < 0 ? Program.Downtime.NONE : budget(node).downtime();
  }

  private int strikesInside(State state, int node) {
    return budgetOf(node) >= 0 && budget(node).insideHandlers() ? strikesLeft(state, node) : 0;
  }

  private void step(State state, int node, Object event, Ending ending) {
    Packet delivered = event instanceof Packet packet ? packet : null;
    boolean isCopy = delivered != null && !isOwed(state, delivered);
    Object owedEvent = isCopy ? null : event;
    if (isPastLimit && hasFault(state.nodes().get(node), ending)) {
      return;
    } else if (ending.memory() == null) {
      shortest.putIfAbsent(THROWS, depths.get(current) + 1);
      edges.get(current).add(new Edge<>(owedEvent, null));
      return;
    }
    List<Memory> memories = new ArrayList<>(state.nodes());
    memories.set(node, ending.memory());
    Faults used = state.faults();
    List<Integer> restarts = new ArrayList<>(used.restarts());
    if (ending.strikes() > 0) {
      restarts.set(budgetOf(node), restarts.get(budgetOf(node)) + ending.strikes());
    }
    State next =
        new State(
            memories,
            withSent(state.network(), ending.sends()),
            withOwed(state.owed(), delivered, ending.sends()),
            new Faults(used.drops(), used.copies(), restarts, used.partitions(), used.cut()),
            NaiveNode.concat(state.history(), ending.reports()));
    // A copy that does nothing but repeat replies is no step.
    State target = isCopy && next.owing(state.owed()).equals(state) ? state : next;
    visit(target, owedEvent);
    // For fairness, resetting a timer is as good as firing it.
    state
        .nodes()
        .get(node)
        .timers()
        .forEach(
            (message, timer) -> {
              if (ending.reset().contains(message)
                  && timer.after().isEmpty()
                  && !nodes.get(node).isAtLimit(state.nodes().get(node))) {
                visit(target, List.of(node, message, timer.due()));
              }
            });
  }

  private Set<Packet> withOwed(Set<Packet> owed, Packet delivered, List<Packet> sends) {
    Set<Packet> all = new HashSet<>(owed);
    all.remove(delivered);
    all.addAll(net.keepsAll() && program.judgesEnds() ? sends : List.of());
    return all;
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
    if (!isPastLimit
        && program.checks().stream()
            .anyMatch(check -> check.kind() == Program.Kind.ASSUME && !holds(check, state))) {

      if (current >= 0) {
        edges.get(current).add(new Edge<>(event, null));
      }
      check(state, current < 0 ? 0 : depths.get(current) + 1, true);
      return;
    }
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

  private void check(State state, int depth, boolean isOutside) {
    if (!state.history().isEmpty() && !NaiveHistory.isLinearizable(state.history())) {
      shortest.merge(Features.LINEARIZABLE, depth, Math::min);
    }
    for (Check check : program.checks()) {
      if (check.kind() == Program.Kind.AT_END && (isOutside || !ends.contains(current))) {
        continue;
      }
      List<Integer> view = view(check, state);
      views.get(check.name()).add(view);
      if (check.isLiveness() || check.kind() == Program.Kind.ASSUME) {
        continue;
      }
      boolean holds = check.holds().test(view);
      if (check.kind() == Program.Kind.SOMETIMES && holds && !isOutside) {
        reached.add(check.name());
      } else if (check.kind() != Program.Kind.SOMETIMES
          && !holds
          && (check.kind() == Program.Kind.ALWAYS || staysUnmet(check, state))) {
        shortest.merge(check.name(), depth, Math::min);
      }
    }
  }

  /** Tells whether a property that is unmet at an end stays so if the timers go on. */
  private boolean staysUnmet(Check check, State end) {
    List<Memory> memories = new ArrayList<>(end.nodes());
    if (memories.stream().allMatch(memory -> memory.timers().isEmpty())) {
      return true;
    }
    memories.replaceAll(nodes.get(0)::withoutLimit);
    NaiveExplorer onward =
        onwardFrom(new State(memories, end.network(), end.owed(), end.faults(), end.history()));
    return isTooLarge
        || onward.states.stream()
            .noneMatch(
                state -> holds(check, state) && (check.isLiveness() || isSettled(check, state)));
  }

  private boolean isSettled(Check check, State state) {
    NaiveExplorer onward = onwardFrom(state);
    return !hasPendingMessage(state)
        && (onward.ends.isEmpty()
            || onward.ends.stream().anyMatch(end -> holds(check, onward.states.get(end))));
  }

  private boolean holds(Check check, State state) {
    return check.holds().test(view(check, state));
  }

  private NaiveExplorer onwardFrom(State start) {
    NaiveExplorer onward = new NaiveExplorer(program, true);
    onward.visit(start, null);
    for (onward.current = 0;
        onward.current < onward.states.size() && !isTooLarge;
        onward.current++) {
      onward.edges.put(onward.current, new ArrayList<>());
      if (onward.expand(onward.states.get(onward.current))) {
        onward.ends.add(onward.current);
      }
      isTooLarge = onward.states.size() > MAX_PAST_LIMIT;
    }
    return onward;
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
    if (new NaiveLiveness<>(edges, isMet::get)
        .isViolated(triggers, ends, end -> staysUnmet(check, states.get(end)))) {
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

  private int strikesLeft(State state, int node) {
    return budgetOf(node) < 0 || isPastLimit
        ? 0
        : budget(node).restarts() - state.faults().restarts().get(budgetOf(node));
  }
}
