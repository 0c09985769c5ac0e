package dev.testlab.fuzz;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.fuzz.Program.Actor;
import dev.testlab.fuzz.Program.Check;
import dev.testlab.fuzz.Program.Msg;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The semantics written down a second time, as plainly as possible: a queue, and a HashMap of
 * immutable states. It shares nothing with the engine but the API's interfaces.
 */
final class NaiveExplorer {
  static final String THROWS = "no_exception_in_handler";

  /**
   * @param shortest for each violated property, the fewest steps to a violation
   * @param views for each property, every view that it applies to
   */
  record Report(
      int states,
      long transitions,
      Map<String, Integer> shortest,
      Set<String> reached,
      Map<String, Set<List<Integer>>> views,
      List<Integer> statesByDepth) {}

  private record Memory(
      int disk, int value, Address<Msg> last, Set<Address<Msg>> heard, Set<Msg> timers) {}

  private record Packet(int from, int to, Msg message) {
    int link() {
      return 8 * from + to;
    }

    int code() {
      return 64 * link()
          + 9 * message.kind()
          + (message.about() == null ? 8 : Program.indexOf(message.about()));
    }
  }

  private record State(
      List<Memory> nodes, List<Packet> network, int drops, int copies, List<Integer> restarts) {}

  /** How a handler ended: with a new memory, or, if that is null, by throwing. */
  private record Ending(Memory memory, List<Packet> sends, boolean restarted) {}

  private final Program program;
  private final Program.Net net;
  private final Map<State, Integer> depths = new HashMap<>();
  private final Queue<State> queue = new ArrayDeque<>();
  private final Map<String, Integer> shortest = new TreeMap<>();
  private final Set<String> reached = new TreeSet<>();
  private final Map<String, Set<List<Integer>>> views = new TreeMap<>();
  private long transitions;

  NaiveExplorer(Program program) {
    this.program = program;
    this.net = program.net();
  }

  /** Returns null if there are more than {@code maxStates}. */
  Report explore(int maxStates) {
    program.checks().forEach(check -> views.put(check.name(), new HashSet<>()));
    start(new State(List.of(), List.of(), 0, 0, Collections.nCopies(program.budgets().size(), 0)));
    List<Integer> statesByDepth = new ArrayList<>();
    for (State state; (state = queue.poll()) != null; ) {
      if (depths.size() > maxStates) {
        return null;
      }
      int depth = depths.get(state);
      if (statesByDepth.size() == depth) {
        statesByDepth.add(0);
      }
      statesByDepth.set(depth, statesByDepth.get(depth) + 1);
      check(state, depth, expand(state, depth + 1));
    }
    return new Report(depths.size(), transitions, shortest, reached, views, statesByDepth);
  }

  private void start(State partial) {
    int node = partial.nodes().size();
    if (node == program.roles().size()) {
      visit(partial, 0);
      return;
    }
    for (Ending ending : boot(node, 0, List.of(), false)) {
      if (ending.memory() == null) {
        shortest.put(THROWS, 0);
      } else {
        List<Memory> nodes = new ArrayList<>(partial.nodes());
        nodes.add(ending.memory());
        start(
            new State(
                nodes, withSent(partial.network(), ending.sends()), 0, 0, partial.restarts()));
      }
    }
  }

  /** Takes every step, and returns whether the state is an end. */
  private boolean expand(State state, int depth) {
    boolean isEnd = true;
    for (int node = 0; node < state.nodes().size(); node++) {
      Memory memory = state.nodes().get(node);
      if (canRestart(state, node)) {
        transitions++;
        for (Ending ending : boot(node, memory.disk(), List.of(), true)) {
          step(state, node, ending, state.network(), 0, depth);
        }
      }
      for (Msg timer : memory.timers()) {
        transitions++;
        isEnd = false;
        for (Ending ending : handle(state, new Packet(node, node, timer))) {
          step(state, node, ending, state.network(), 0, depth);
        }
      }
    }
    List<Packet> network = state.network();
    for (int i = 0; i < network.size(); i++) {
      boolean repeatsOrWaits =
          i > 0
              && (net.fifo()
                  ? network.get(i - 1).link() == network.get(i).link()
                  : network.get(i - 1).equals(network.get(i)));
      if (!repeatsOrWaits) {
        transitions++;
        isEnd &= !deliver(state, i, depth);
      }
    }
    return isEnd;
  }

  /** Returns whether the message counts as pending. */
  private boolean deliver(State state, int index, int depth) {
    Packet packet = state.network().get(index);
    List<Packet> rest = new ArrayList<>(state.network());
    if (!net.keepsAll()) {
      rest.remove(index);
    }
    boolean isPending = !net.keepsAll();
    for (Ending ending : handle(state, packet)) {
      State next = step(state, packet.to(), ending, rest, 0, depth);
      isPending |= !ending.restarted() && !state.equals(next);
      if (state.copies() < net.copies()) {
        step(state, packet.to(), ending, state.network(), 1, depth);
      }
    }
    if (state.drops() < net.drops()) {
      visit(
          new State(state.nodes(), rest, state.drops() + 1, state.copies(), state.restarts()),
          depth);
    }
    return isPending;
  }

  private State step(
      State state, int node, Ending ending, List<Packet> network, int copies, int depth) {
    if (ending.memory() == null) {
      shortest.putIfAbsent(THROWS, depth);
      return null;
    }
    List<Memory> nodes = new ArrayList<>(state.nodes());
    nodes.set(node, ending.memory());
    List<Integer> restarts = new ArrayList<>(state.restarts());
    if (ending.restarted()) {
      restarts.set(budgetOf(node), restarts.get(budgetOf(node)) + 1);
    }
    State next =
        new State(
            nodes,
            withSent(network, ending.sends()),
            state.drops(),
            state.copies() + copies,
            restarts);
    visit(next, depth);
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

  private void visit(State state, int depth) {
    if (depths.putIfAbsent(state, depth) == null) {
      queue.add(state);
    }
  }

  private void check(State state, int depth, boolean isEnd) {
    for (Check check : program.checks()) {
      if (check.kind() == Program.Kind.AT_END && !isEnd) {
        continue;
      }
      List<Integer> readings = new ArrayList<>();
      check
          .nodes()
          .forEach(
              node ->
                  readings.add(check.reading().applyAsInt(actor(node, state.nodes().get(node)))));
      List<Integer> view = program.view(check, readings);
      if (!views.get(check.name()).add(view)) {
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

  private int budgetOf(int node) {
    for (int budget = 0; budget < program.budgets().size(); budget++) {
      if (program.budgets().get(budget).nodes().contains(node)) {
        return budget;
      }
    }
    return -1;
  }

  private boolean canRestart(State state, int node) {
    int budget = budgetOf(node);
    return budget >= 0 && state.restarts().get(budget) < program.budgets().get(budget).restarts();
  }

  private Actor actor(int node, Memory memory) {
    Actor actor = new Actor(program.roles().get(node));
    actor.disk = memory.disk();
    actor.value = memory.value();
    actor.last = memory.last();
    actor.heard.addAll(memory.heard());
    return actor;
  }

  private List<Ending> boot(int node, int disk, List<Packet> sentBefore, boolean restarted) {
    List<Ending> endings = new ArrayList<>();
    for (Run run : runs(node, new Memory(disk, 0, null, Set.of(), Set.of()), null)) {
      List<Packet> sends = new ArrayList<>(sentBefore);
      sends.addAll(run.sends);
      endings.add(new Ending(run.result, sends, restarted));
    }
    return endings;
  }

  private List<Ending> handle(State state, Packet packet) {
    int node = packet.to();
    List<Ending> endings = new ArrayList<>();
    for (Run run : runs(node, state.nodes().get(node), packet)) {
      endings.add(new Ending(run.result, run.sends, false));
      if (canRestart(state, node) && program.budgets().get(budgetOf(node)).insideHandlers()) {
        for (int send = 0; send < run.sends.size(); send++) {
          endings.addAll(boot(node, run.diskAtSend.get(send), run.sends.subList(0, send), true));
          endings.addAll(
              boot(node, run.diskAtSend.get(send), run.sends.subList(0, send + 1), true));
        }
      }
    }
    return endings;
  }

  /** Runs a handler once for each sequence of choices. */
  private List<Run> runs(int node, Memory memory, Packet packet) {
    List<Run> runs = new ArrayList<>();
    List<List<Integer>> scripts = new ArrayList<>(List.of(List.of()));
    for (int i = 0; i < scripts.size(); i++) {
      runs.add(new Run(node, memory, packet, scripts.get(i), scripts));
    }
    return runs;
  }

  private final class Run implements Context<Msg> {
    final List<Packet> sends = new ArrayList<>();
    final List<Integer> diskAtSend = new ArrayList<>();
    Memory result;
    private final int node;
    private final Packet packet;
    private final Actor actor;
    private final Set<Msg> timers;
    private final List<Integer> script;
    private final List<List<Integer>> otherScripts;
    private final List<Integer> picks = new ArrayList<>();

    Run(
        int node,
        Memory memory,
        Packet packet,
        List<Integer> script,
        List<List<Integer>> otherScripts) {
      this.node = node;
      this.packet = packet;
      this.actor = actor(node, memory);
      this.timers = new HashSet<>(memory.timers());
      this.script = script;
      this.otherScripts = otherScripts;
      try {
        if (packet == null) {
          actor.onStart(this);
        } else {
          timers.remove(packet.message());
          actor.onMessage(packet.message(), this);
        }
        result =
            new Memory(
                actor.disk, actor.value, actor.last, Set.copyOf(actor.heard), Set.copyOf(timers));
      } catch (IllegalStateException thrown) {
        result = null;
      }
    }

    @Override
    public Address<Msg> self() {
      return Program.address(node);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Address<T> sender() {
      return (Address<T>) Program.address(packet.from());
    }

    @Override
    public <T> void send(Address<T> to, T message) {
      diskAtSend.add(actor.disk);
      sends.add(new Packet(node, Program.indexOf(to), (Msg) message));
    }

    @Override
    public void setTimer(Msg message) {
      timers.add(message);
    }

    @Override
    public void cancelTimer(Msg message) {
      timers.remove(message);
    }

    @Override
    public <T> T choose(List<T> options) {
      boolean isScripted = picks.size() < script.size();
      for (int other = 1; !isScripted && other < options.size(); other++) {
        otherScripts.add(Stream.concat(picks.stream(), Stream.of(other)).toList());
      }
      picks.add(isScripted ? script.get(picks.size()) : 0);
      return options.get(picks.get(picks.size() - 1));
    }
  }
}
