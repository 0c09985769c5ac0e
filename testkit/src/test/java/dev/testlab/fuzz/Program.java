package dev.testlab.fuzz;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Crashes;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Restarts;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * A random protocol, as data. The engine gets it as a {@link Model}; the naive explorer reads it
 * directly.
 *
 * @param roles one per node; the nodes of {@code group} share theirs, and are symmetric
 */
record Program(
    long seed,
    boolean mayCycle,
    List<Role> roles,
    List<Integer> group,
    Net net,
    List<Budget> budgets,
    List<Check> checks,
    Features features) {
  record Net(boolean fifo, int drops, int copies, boolean keepsAll) {}

  record Budget(int restarts, List<Integer> nodes, boolean insideHandlers, Downtime downtime) {}

  enum Downtime {
    NONE,
    A_WHILE,
    FOR_EVER
  }

  /** What a property reads of a node. */
  enum Source {
    FIELDS,
    UP,
    EFFECTS
  }

  /** What a node does on start, and on each kind of message and timer. */
  record Role(Rule start, List<Rule> onMessage, List<Rule> onTimer) {}

  interface Rule {
    void run(Actor actor, Msg message, Context<Msg> context);
  }

  /** A message or timer. It may name a node, which symmetry must then rename. */
  record Msg(int kind, boolean isTimer, Address<Msg> about) {}

  enum Kind {
    ALWAYS,
    SOMETIMES,
    AT_END,
    EVENTUALLY,
    LEADS_TO,
    ASSUME
  }

  /** A property over one number per listed node. It sees those of the symmetric group sorted. */
  record Check(
      String name,
      Kind kind,
      List<Integer> nodes,
      Source source,
      ToIntFunction<Actor> reading,
      Predicate<List<Integer>> holds,
      Predicate<List<Integer>> trigger) {
    Check(
        String name,
        Kind kind,
        List<Integer> nodes,
        ToIntFunction<Actor> reading,
        Predicate<List<Integer>> holds) {
      this(name, kind, nodes, Source.FIELDS, reading, holds, null);
    }

    boolean isLiveness() {
      return kind == Kind.EVENTUALLY || kind == Kind.LEADS_TO;
    }
  }

  /** An actor inside an opaque node. */
  record Shell(Actor actor) implements Node<Msg> {
    @Override
    public void onStart(Context<Msg> context) {
      actor.onStart(context);
    }

    @Override
    public void onMessage(Msg message, Context<Msg> context) {
      actor.onMessage(message, context);
    }
  }

  static int weight(Msg effect) {
    return 1 + 2 * effect.kind();
  }

  private static final List<Address<Msg>> ADDRESSES =
      IntStream.range(0, 8).mapToObj(node -> Address.<Msg>of("n" + node)).toList();

  static Address<Msg> address(int node) {
    return ADDRESSES.get(node);
  }

  static int indexOf(Address<?> address) {
    return address.name().charAt(1) - '0';
  }

  static final class Actor implements Node<Msg> {
    @Constant final Role role;
    @Durable int disk;
    int value;
    Address<Msg> last;
    final Set<Address<Msg>> heard = new HashSet<>();

    Actor(Role role) {
      this.role = role;
    }

    @Override
    public void onStart(Context<Msg> context) {
      role.start().run(this, null, context);
    }

    @Override
    public void onMessage(Msg message, Context<Msg> context) {
      (message.isTimer() ? role.onTimer() : role.onMessage())
          .get(message.kind())
          .run(this, message, context);
    }
  }

  /**
   * Returns the program with one message handler of one node replaced by its last, which sends
   * nothing new.
   */
  Program mutated(int node) {
    Role role = roles.get(node);
    List<Rule> handlers = new ArrayList<>(role.onMessage());
    handlers.set((int) (seed % 3), handlers.get(handlers.size() - 1));
    List<Role> changed = new ArrayList<>(roles);
    changed.set(node, new Role(role.start(), handlers, role.onTimer()));
    return new Program(seed, mayCycle, changed, group, net, budgets, checks, features);
  }

  boolean judgesEnds() {
    return checks.stream().anyMatch(check -> check.kind() == Kind.AT_END || check.isLiveness());
  }

  /** Returns what {@code check} makes of one reading per node. */
  List<Integer> view(Check check, List<Integer> readings) {
    List<Integer> view = new ArrayList<>();
    List<Integer> ofGroup = new ArrayList<>();
    for (int i = 0; i < readings.size(); i++) {
      (group.contains(check.nodes().get(i)) ? ofGroup : view).add(readings.get(i));
    }
    Collections.sort(ofGroup);
    view.addAll(ofGroup);
    return view;
  }

  /** {@code seen} is told of each view that a property is evaluated on. */
  Model model(BiConsumer<Check, List<Integer>> seen) {
    return setup -> {
      Network network =
          (net.fifo() ? Network.fifo() : Network.unordered())
              .lossy(net.drops())
              .duplicating(net.copies());
      setup.network(net.keepsAll() ? network.duplicating() : network);
      List<NodeRef<?>> refs = new ArrayList<>();
      for (Role role : roles) {
        Address<Msg> address = address(refs.size());
        refs.add(
            refs.size() == features.opaque()
                ? setup.opaque(address, environment -> new Shell(new Actor(role)))
                : setup.node(address, () -> new Actor(role)));
      }
      budgets.forEach(
          budget -> declare(budget, setup, budget.nodes().stream().map(refs::get).toList()));
      if (!group.isEmpty()) {
        setup.symmetric(group.stream().map(refs::get).toList());
      }
      checks.forEach(check -> declare(check, setup, refs, seen));
      features.declare(setup, refs);
    };
  }

  private static void declare(Budget budget, Setup setup, List<? extends NodeRef<?>> nodes) {
    Restarts restarts;
    if (budget.downtime() == Downtime.NONE) {
      restarts = setup.restarts(budget.restarts(), nodes);
    } else {
      Crashes crashes = setup.crashes(budget.restarts(), nodes);
      restarts =
          (budget.downtime() == Downtime.A_WHILE ? crashes.recovering() : crashes)
              ::betweenHandlersOnly;
    }
    if (!budget.insideHandlers()) {
      restarts.betweenHandlersOnly();
    }
  }

  private static View<Integer> reading(Check check, NodeRef<?> ref) {
    return switch (check.source()) {
      case FIELDS ->
          ref.map(
              node ->
                  check
                      .reading()
                      .applyAsInt(node instanceof Shell shell ? shell.actor() : (Actor) node));
      case UP -> ref.isUp().map(isUp -> isUp ? 0 : 1);
      case EFFECTS ->
          ref.effects(Msg.class).map(effects -> effects.stream().mapToInt(Program::weight).sum());
    };
  }

  private void declare(
      Check check, Setup setup, List<NodeRef<?>> refs, BiConsumer<Check, List<Integer>> seen) {
    View<List<Integer>> readings =
        View.all(check.nodes().stream().map(node -> reading(check, refs.get(node))).toList());
    Predicate<List<Integer>> holds =
        values -> {
          List<Integer> view = view(check, values);
          seen.accept(check, view);
          return check.holds().test(view);
        };
    switch (check.kind()) {
      case ALWAYS -> setup.always(check.name(), readings, holds);
      case ASSUME -> setup.assume(readings, holds);
      case SOMETIMES -> setup.sometimes(check.name(), readings, holds);
      case AT_END -> setup.atEnd(check.name(), readings, holds);
      case EVENTUALLY -> setup.eventually(check.name(), readings, holds);
      case LEADS_TO ->
          setup.leadsTo(
              check.name(), readings, values -> check.trigger().test(view(check, values)), holds);
    }
  }
}
