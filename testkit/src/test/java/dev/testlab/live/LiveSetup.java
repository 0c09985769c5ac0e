package dev.testlab.live;

import dev.testlab.Address;
import dev.testlab.Crashes;
import dev.testlab.Environment;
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
import dev.testlab.live.LiveNode.Envelope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What a program declares for one of the oracle's runs. It takes only what programs use. */
final class LiveSetup implements Setup {
  record Property<V>(String name, boolean isAtEnd, View<V> view, Predicate<? super V> holds) {
    /** Returns what the property sees of the live nodes. */
    @SuppressWarnings("unchecked") // A View<V> gives a V.
    V read() {
      return (V) valueOf(view);
    }

    private static Object valueOf(Object view) {
      return view instanceof DerivedView derived
          ? derived.combine().apply(derived.inputs().stream().map(Property::valueOf).toList())
          : ((LiveNode<?, ?>) view).node();
    }
  }

  final Map<Address<?>, LiveNode<?, ?>> nodes = new LinkedHashMap<>();
  final List<Envelope> inFlight = new ArrayList<>();
  final List<Property<?>> properties = new ArrayList<>();
  final List<LiveNode<?, ?>> restartable = new ArrayList<>();
  int restartsLeft;
  boolean isFifo;
  boolean restartsInsideHandlers;

  private final Map<String, String> parameters;
  private final Choices choices;

  LiveSetup(Map<String, String> parameters, Choices choices) {
    this.parameters = parameters;
    this.choices = choices;
  }

  @Override
  public String param(String name, String fallback) {
    return parameters.getOrDefault(name, fallback);
  }

  @Override
  public int param(String name, int fallback) {
    throw unused();
  }

  @Override
  public long param(String name, long fallback) {
    throw unused();
  }

  @Override
  public boolean param(String name, boolean fallback) {
    throw unused();
  }

  @Override
  public <E extends Enum<E>> E param(String name, E fallback) {
    throw unused();
  }

  @Override
  public void network(Network network) {
    if (!network.equals(Network.fifo())) {
      throw unused();
    }
    isFifo = true;
  }

  @Override
  public <M, N extends Node<M>> NodeRef<N> node(Address<M> address, Supplier<N> factory) {
    return opaque(address, environment -> factory.get());
  }

  @Override
  public <M, N extends Node<M>> NodeRef<N> opaque(
      Address<M> address, Function<Environment<M>, N> factory) {
    LiveNode<M, N> node = new LiveNode<>(address, factory, choices, inFlight);
    nodes.put(address, node);
    return node;
  }

  @Override
  public Restarts restarts(int budget, List<? extends NodeRef<?>> listed) {
    restartsLeft = budget;
    listed.forEach(node -> restartable.add((LiveNode<?, ?>) node));
    restartsInsideHandlers = true;
    return () -> restartsInsideHandlers = false;
  }

  @Override
  public <V> void always(String name, View<V> view, Predicate<? super V> holds) {
    properties.add(new Property<>(name, false, view, holds));
  }

  @Override
  public <V> void atEnd(String name, View<V> view, Predicate<? super V> holds) {
    properties.add(new Property<>(name, true, view, holds));
  }

  @Override
  public <V> void sometimes(String name, View<V> view, Predicate<? super V> holds) {
    throw unused();
  }

  @Override
  public void symmetric(List<? extends NodeRef<?>> listed) {
    throw unused();
  }

  @Override
  public <T, R> void adapter(Class<T> type, Function<T, R> save, Function<R, T> restore) {
    throw unused();
  }

  static AssertionError unused() {
    return new AssertionError("the oracle does not know this call");
  }

  @Override
  public <V> void eventually(String name, View<V> view, Predicate<? super V> holds) {
    throw unused();
  }

  @Override
  public <V> void leadsTo(
      String name, View<V> view, Predicate<? super V> trigger, Predicate<? super V> response) {
    throw unused();
  }

  @Override
  public void linearizable(String name, Supplier<? extends Specification<?>> specification) {
    throw unused();
  }

  @Override
  public Crashes crashes(int budget, List<? extends NodeRef<?>> listed) {
    throw unused();
  }

  @Override
  public Partitions partitions(int budget, List<? extends NodeRef<?>> listed) {
    throw unused();
  }

  @Override
  public void diskFaults(int tears, int corruptions, List<? extends NodeRef<?>> listed) {
    throw unused();
  }

  @Override
  public Time time() {
    throw unused();
  }

  @Override
  public void limitTimers(int firings) {
    throw unused();
  }

  @Override
  public void allow(String name) {
    throw unused();
  }

  @Override
  public <V> void assume(View<V> view, Predicate<? super V> holds) {
    throw new UnsupportedOperationException();
  }
}
