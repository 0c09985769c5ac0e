package dev.testlab.internal.model;

import static java.util.Objects.requireNonNull;

import dev.testlab.Address;
import dev.testlab.Crashes;
import dev.testlab.Environment;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Partitions;
import dev.testlab.Restarts;
import dev.testlab.Setup;
import dev.testlab.Specification;
import dev.testlab.Time;
import dev.testlab.View;
import dev.testlab.internal.api.DerivedView;
import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.api.Outside;
import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.Variant;
import dev.testlab.internal.load.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects a model's declarations, and refuses mistakes where they are made. */
final class ModelSetup implements Setup, Subsystem.Host {
  /** The ways to split them double with each one. */
  private static final int MAX_PARTITIONED = 10;

  private final Parameters parameters;
  private final Jvm jvm;
  private final List<NodeSpec<?>> nodes = new ArrayList<>();
  private final List<RestartGroup> restarts = new ArrayList<>();
  private final List<List<Integer>> symmetric = new ArrayList<>();
  private final List<Shapes.Adapter> adapters = new ArrayList<>();
  private final List<PropertySpec> properties = new ArrayList<>();
  private @Nullable NetworkRules network;
  private final World world = new World();
  private boolean finished;

  ModelSetup(Parameters parameters, Jvm jvm) {
    this.jvm = jvm;
    this.parameters = parameters;
  }

  Definition finish(Model model, @Nullable Program program, boolean virtualTime) {
    if (world.subsystem != null) {
      world.subsystem.finish(this);
      world.otherFunctions.addAll(world.subsystem.functions());
    }
    require(
        nodes.size() > (world.historyNode == World.ABSENT ? 0 : 1),
        "the model has no node; add one with setup.node(address, factory)");
    require(
        properties.size() > world.assumptions.size(),
        "the model has no property, so there is nothing to verify; add setup.always(...),"
            + " setup.sometimes(...) or setup.atEnd(...)");
    addHiddenNodes(virtualTime);
    finished = true;
    // A seeded search counts no states, and an opaque node's tables cannot be tried in other
    // orders.
    if (virtualTime || nodes.stream().anyMatch(node -> node.opaque() != null)) {
      jvm.keepLayout();
    }
    Map<String, String> used = new LinkedHashMap<>(parameters.used());
    used.putAll(jvm.variant.parameters());
    String asked = used.remove(Variant.DATABASE);
    String engine =
        world.subsystem == null
            ? ""
            : world.subsystem.engine(
                Objects.toString(asked, ""), model.getClass().getClassLoader());
    if (!engine.isEmpty()) {
      used.put(Variant.DATABASE, engine);
    }
    return new Definition(
        model,
        program,
        jvm,
        virtualTime,
        Collections.unmodifiableMap(used),
        network != null ? network : ((NetworkRules.Holder) Network.unordered()).rules(),
        List.copyOf(nodes),
        List.copyOf(restarts),
        // Renaming addresses would move them to other buckets.
        jvm.variant.symmetry() && !jvm.variant.layout() ? List.copyOf(symmetric) : List.of(),
        List.copyOf(adapters),
        List.copyOf(properties),
        world);
  }

  private void addHiddenNodes(boolean virtualTime) {
    if (world.partitions > 0) {
      require(
          network == null || !network.keepsAll(),
          "for always(), duplicating() may already never deliver a message; remove the partitions,"
              + " or use duplicating(n)");
      world.networkNode = add(Address.of(World.NETWORK), Placeholder::new, null).index();
    }
    if (virtualTime && world.time != null) {
      world.timeNode = add(Address.of(World.TIME), Placeholder::new, null).index();
    }
  }

  @Override
  public int param(String name, int fallback) {
    return parameters()
        .get(
            name,
            fallback,
            "a whole number that fits an int",
            text -> Integer.valueOf(text.strip()));
  }

  @Override
  public long param(String name, long fallback) {
    return parameters()
        .get(name, fallback, "a whole number that fits a long", text -> Long.valueOf(text.strip()));
  }

  @Override
  public boolean param(String name, boolean fallback) {
    return parameters().get(name, fallback, "true or false", Parameters::parseBoolean);
  }

  @Override
  public String param(String name, String fallback) {
    return parameters().get(name, fallback, "text", text -> text);
  }

  @Override
  public <E extends Enum<E>> E param(String name, E fallback) {
    return parameters().getEnum(name, fallback);
  }

  private Parameters parameters() {
    requireOpen();
    return parameters;
  }

  @Override
  public void network(Network chosen) {
    require(
        network == null,
        "the network is set twice; combine its options in one call, as in Network.fifo().lossy(1)");
    require(
        chosen instanceof NetworkRules.Holder,
        "a network must come from Network.unordered() or Network.fifo()");
    network = ((NetworkRules.Holder) chosen).rules();
  }

  @Override
  public <M, N extends Node<M>> NodeRef<N> node(Address<M> address, Supplier<N> factory) {
    return add(unreserved(address), requireNonNull(factory, "factory"), null);
  }

  @Override
  @SuppressWarnings("unchecked") // M is only a promise to the compiler.
  public <M, N extends Node<M>> NodeRef<N> opaque(
      Address<M> address, Function<Environment<M>, N> factory) {
    requireNonNull(factory, "factory");
    return add(
        unreserved(address),
        Placeholder::new,
        environment -> factory.apply((Environment<M>) environment));
  }

  @Override
  public Subsystem subsystem(Function<NodeRef<Object>, Subsystem> create) {
    if (world.subsystem == null) {
      // Like an opaque node it is known by its past, and has no fields to copy.
      NodeSpec<Object> node =
          add(Address.of(World.SERVICES), Placeholder::new, environment -> new Placeholder());
      world.servicesNode = node.index();
      world.subsystem = create.apply(node);
    }
    return world.subsystem;
  }

  private Address<?> unreserved(Address<?> address) {
    require(
        !World.HIDDEN.contains(address.name()) && !address.name().equals(World.SERVICES),
        "Testlab uses the address " + address + " itself; choose another");
    return address;
  }

  private <N> NodeSpec<N> add(
      Address<?> address, Supplier<?> factory, @Nullable Function<Environment<Object>, ?> opaque) {
    requireOpen();
    require(
        world.indexes.putIfAbsent(address.name(), nodes.size()) == null,
        "two nodes have the address " + address + "; give each its own");
    NodeSpec<N> node = new NodeSpec<>(nodes.size(), address, factory, opaque);
    nodes.add(node);
    return node;
  }

  @Override
  public Restarts restarts(int budget, List<? extends NodeRef<?>> listed) {
    return addGroup("restarts", budget, listed, RestartGroup.Downtime.NONE)::betweenHandlersOnly;
  }

  @Override
  public Crashes crashes(int budget, List<? extends NodeRef<?>> listed) {
    return addGroup("crashes", budget, listed, RestartGroup.Downtime.FOR_EVER);
  }

  private Crashes addGroup(
      String call, int budget, List<? extends NodeRef<?>> listed, RestartGroup.Downtime downtime) {
    require(budget >= 0, "the budget of " + call + " cannot be negative, but is " + budget);
    List<Integer> indexes =
        indexesOf(listed, call, restarts.stream().map(RestartGroup::nodes).toList());
    int position = restarts.size();
    restarts.add(new RestartGroup(budget, indexes, true, downtime));
    return new Crashes() {
      @Override
      public Crashes recovering() {
        return change(restarts.get(position).insideHandlers(), RestartGroup.Downtime.A_WHILE);
      }

      @Override
      public Crashes betweenHandlersOnly() {
        return change(false, restarts.get(position).downtime());
      }

      private Crashes change(boolean insideHandlers, RestartGroup.Downtime other) {
        requireOpen();
        restarts.set(position, new RestartGroup(budget, indexes, insideHandlers, other));
        return this;
      }
    };
  }

  @Override
  public Partitions partitions(int budget, List<? extends NodeRef<?>> listed) {
    require(
        world.partitioned.isEmpty(),
        "partitions are declared twice; list all their nodes in one call");
    require(budget >= 0, "the budget of partitions cannot be negative, but is " + budget);
    require(
        listed.size() >= 2 && listed.size() <= MAX_PARTITIONED,
        "partitions need 2 to " + MAX_PARTITIONED + " nodes, not " + listed.size());
    world.partitions = budget;
    world.partitioned = indexesOf(listed, "partitions", List.of());
    return new Partitions() {
      @Override
      public Partitions oneWayToo() {
        requireOpen();
        world.oneWayToo = true;
        return this;
      }
    };
  }

  @Override
  public void diskFaults(int tears, int corruptions, List<? extends NodeRef<?>> listed) {
    require(tears >= 0 && corruptions >= 0, "the budgets of disk faults cannot be negative");
    indexesOf(listed, "diskFaults", List.of(List.copyOf(world.diskFaults.keySet())))
        .forEach(node -> world.diskFaults.put(node, new World.DiskFaults(tears, corruptions)));
  }

  @Override
  public Time time() {
    requireOpen();
    world.time = world.time != null ? world.time : new TimeRules(this::requireOpen);
    return world.time;
  }

  @Override
  public void allow(String name) {
    require(!name.isBlank(), "setup.allow needs the name of a file, a folder, a host or a program");
    jvm.allow(name);
  }

  @Override
  public void limitTimers(int firings) {
    require(firings >= 1, "a timer must be let fire at least once, not " + firings + " times");
    world.timerLimit = firings;
  }

  @Override
  public void linearizable(String name, Supplier<? extends Specification<?>> specification) {
    require(
        world.historyNode == World.ABSENT,
        "linearizable is declared twice; give one specification all the objects");
    NodeSpec<Object> history =
        add(Address.of(World.HISTORY), KeyedHistory.factoryFor(specification, jvm.variant), null);
    world.historyNode = history.index();
    world.otherFunctions.add(specification);
    always(name, history, KeyedHistory::isLinearizable);
  }

  @Override
  public <V> void eventually(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.EVENTUALLY, view, holds, null);
  }

  @Override
  public <V> void leadsTo(
      String name, View<V> view, Predicate<? super V> trigger, Predicate<? super V> response) {
    property(name, PropertySpec.Kind.LEADS_TO, view, response, requireNonNull(trigger, "trigger"));
  }

  @Override
  public void symmetric(List<? extends NodeRef<?>> listed) {
    symmetric.add(indexesOf(listed, "symmetric", symmetric));
  }

  private List<Integer> indexesOf(
      List<? extends NodeRef<?>> listed, String call, List<List<Integer>> earlier) {
    requireOpen();
    Set<Integer> taken = new HashSet<>();
    earlier.forEach(taken::addAll);
    List<Integer> indexes = new ArrayList<>();
    for (NodeRef<?> ref : listed) {
      NodeSpec<?> node = own(ref);
      require(
          taken.add(node.index()),
          "node "
              + node.name()
              + " is listed twice in setup."
              + call
              + "(...)"
              + (restarts.isEmpty() || !call.equals("crashes") ? "" : " or restarts(...)")
              + "; list it once");
      indexes.add(node.index());
    }
    return List.copyOf(indexes);
  }

  private NodeSpec<?> own(@Nullable View<?> view) {
    if (view instanceof NodeSpec<?> node && nodes.stream().anyMatch(declared -> declared == view)) {
      return node;
    }
    throw new InputException(
        "a node or view that this model did not declare; use what setup.node(...) returned, with"
            + " map, View.all and View.of");
  }

  @Override
  @SuppressWarnings("unchecked") // restore gets only what save returned.
  public <T, R> void adapter(Class<T> type, Function<T, R> save, Function<R, T> restore) {
    require(
        adapters.stream().noneMatch(other -> other.type() == type),
        "there are two adapters for " + type.getName() + "; keep one");
    world.otherFunctions.addAll(List.of(save, restore));
    adapters.add(
        new Shapes.Adapter(
            type, value -> save.apply(type.cast(value)), saved -> restore.apply((R) saved)));
  }

  @Override
  public <V> void always(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.ALWAYS, view, holds, null);
  }

  @Override
  public <V> void assume(View<V> view, Predicate<? super V> holds) {
    // The name shows only if it throws. Unlike the line, it outlasts an edit above it.
    String name = "assumption " + (world.assumptions.size() + 1);
    property(name, PropertySpec.Kind.ASSUME, view, holds, null);
    String line = Scopes.line();
    world.assumptions.add(line.isEmpty() ? name : line);
  }

  @Override
  public <V> void sometimes(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.SOMETIMES, view, holds, null);
  }

  @Override
  public <V> void atEnd(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.AT_END, view, holds, null);
  }

  @SuppressWarnings("unchecked") // holds gets only the values of view.
  private <V> void property(
      String name,
      PropertySpec.Kind kind,
      View<V> view,
      Predicate<? super V> holds,
      @Nullable Predicate<? super V> trigger) {
    require(!name.isBlank(), "a property needs a name that is not blank");
    require(
        !name.equals(PropertySpec.NO_EXCEPTION),
        "every model already has the property " + name + "; choose another name");
    require(
        properties.stream().noneMatch(other -> other.name().equals(name)),
        "two properties are called " + name + "; give each its own name");
    requireOwnLeaves(view);
    properties.add(
        new PropertySpec(
            name,
            kind,
            view,
            (Predicate<@Nullable Object>) requireNonNull(holds, "holds"),
            (Predicate<@Nullable Object>) trigger));
  }

  private void requireOwnLeaves(Object view) {
    if (view instanceof DerivedView derived) {
      derived.inputs().forEach(this::requireOwnLeaves);
    } else {
      own((View<?>) (view instanceof Outside outside ? outside.node() : view));
    }
  }

  private void require(boolean condition, String mistake) {
    requireOpen();
    if (!condition) {
      throw new InputException(mistake);
    }
  }

  private void requireOpen() {
    if (finished) {
      throw new InputException(
          "the Setup was used after define returned; read parameters and declare everything in"
              + " define itself, not in a factory or handler");
    }
  }
}
