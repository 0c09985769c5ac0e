package dev.testlab.internal.model;

import static java.util.Objects.requireNonNull;

import dev.testlab.Address;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import dev.testlab.Restarts;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.api.DerivedView;
import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.codec.Shapes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects a model's declarations, and refuses mistakes where they are made. */
final class ModelSetup implements Setup {
  private final Parameters parameters;
  private final List<NodeSpec<?>> nodes = new ArrayList<>();
  private final List<RestartGroup> restarts = new ArrayList<>();
  private final List<List<Integer>> symmetric = new ArrayList<>();
  private final List<Shapes.Adapter> adapters = new ArrayList<>();
  private final List<PropertySpec> properties = new ArrayList<>();
  private @Nullable NetworkRules network;
  private boolean finished;

  ModelSetup(Parameters parameters) {
    this.parameters = parameters;
  }

  Definition finish(Class<?> modelClass) {
    require(!nodes.isEmpty(), "the model has no node; add one with setup.node(address, factory)");
    require(
        !properties.isEmpty(),
        "the model has no property, so there is nothing to verify; add setup.always(...),"
            + " setup.sometimes(...) or setup.atEnd(...)");
    finished = true;
    return new Definition(
        modelClass,
        parameters.used(),
        network != null ? network : (NetworkRules) Network.unordered(),
        List.copyOf(nodes),
        List.copyOf(restarts),
        List.copyOf(symmetric),
        List.copyOf(adapters),
        List.copyOf(properties));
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
        chosen instanceof NetworkRules,
        "a network must come from Network.unordered() or Network.fifo()");
    network = (NetworkRules) chosen;
  }

  @Override
  public <M, N extends Node<M>> NodeRef<N> node(Address<M> address, Supplier<N> factory) {
    requireOpen();
    for (NodeSpec<?> other : nodes) {
      require(
          !other.address().equals(address),
          "two nodes have the address " + address + "; give each its own");
    }
    NodeSpec<N> node =
        new NodeSpec<>(
            nodes.size(), requireNonNull(address, "address"), requireNonNull(factory, "factory"));
    nodes.add(node);
    return node;
  }

  @Override
  public Restarts restarts(int budget, List<? extends NodeRef<?>> listed) {
    require(budget >= 0, "the budget of restarts cannot be negative, but is " + budget);
    List<Integer> indexes =
        indexesOf(listed, "restarts", restarts.stream().map(RestartGroup::nodes).toList());
    int position = restarts.size();
    restarts.add(new RestartGroup(budget, indexes, true));
    return () -> {
      requireOpen();
      restarts.set(position, new RestartGroup(budget, indexes, false));
    };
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
          "node " + node.name() + " is listed twice in setup." + call + "(...); list it once");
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
    adapters.add(
        new Shapes.Adapter(
            type, value -> save.apply(type.cast(value)), saved -> restore.apply((R) saved)));
  }

  @Override
  public <V> void always(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.ALWAYS, view, holds);
  }

  @Override
  public <V> void sometimes(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.SOMETIMES, view, holds);
  }

  @Override
  public <V> void atEnd(String name, View<V> view, Predicate<? super V> holds) {
    property(name, PropertySpec.Kind.AT_END, view, holds);
  }

  @SuppressWarnings("unchecked") // holds gets only the values of view.
  private <V> void property(
      String name, PropertySpec.Kind kind, View<V> view, Predicate<? super V> holds) {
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
            name, kind, view, (Predicate<@Nullable Object>) requireNonNull(holds, "holds")));
  }

  private void requireOwnLeaves(View<?> view) {
    if (view instanceof DerivedView<?> derived) {
      derived.inputs().forEach(this::requireOwnLeaves);
    } else {
      own(view);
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
