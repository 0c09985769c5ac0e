package dev.testlab.live;

import dev.testlab.Address;
import dev.testlab.Disk;
import dev.testlab.Durable;
import dev.testlab.Environment;
import dev.testlab.Node;
import dev.testlab.NodeRef;
import java.lang.reflect.Field;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/** One node in one of the oracle's runs: the live object, its timers, and its context. */
final class LiveNode<M, N extends Node<M>> implements NodeRef<N>, Environment<M> {
  record Envelope(Address<?> from, Address<?> to, Object message) {}

  private final Address<M> address;
  private final Function<Environment<M>, N> factory;
  private final Choices choices;
  private final List<Envelope> network;
  private final List<M> timers = new ArrayList<>();
  private N node;
  private AnyOrder orders;
  private Address<?> sender;

  LiveNode(
      Address<M> address,
      Function<Environment<M>, N> factory,
      Choices choices,
      List<Envelope> network) {
    this.address = address;
    this.factory = factory;
    this.choices = choices;
    this.network = network;
  }

  N node() {
    return node;
  }

  List<M> timers() {
    return timers;
  }

  /** Starts or restarts the node, in a JVM with orders of its own. */
  void start() {
    N before = node;
    timers.clear();
    orders = new AnyOrder(choices);
    orders.run(
        () -> {
          node = factory.apply(this);
          if (before != null) {
            keepDurableFields(before);
          }
          node.onStart(this);
        });
  }

  @SuppressWarnings("unchecked") // The compiler has checked each send.
  void deliver(Address<?> from, Object message) {
    sender = from;
    orders.run(() -> node.onMessage((M) message, this));
  }

  void fire(Object timer) {
    timers.removeIf(timer::equals);
    deliver(address, timer);
  }

  private void keepDurableFields(N before) {
    for (Field field : node.getClass().getDeclaredFields()) {
      if (field.isAnnotationPresent(Durable.class)) {
        field.setAccessible(true);
        try {
          field.set(node, field.get(before));
        } catch (IllegalAccessException e) {
          throw new LinkageError("cannot keep " + field, e);
        }
      }
    }
  }

  @Override
  public Address<M> self() {
    return address;
  }

  @Override
  @SuppressWarnings("unchecked") // As the contract says.
  public <T> Address<T> sender() {
    return (Address<T>) sender;
  }

  @Override
  public <T> void send(Address<T> to, T message) {
    network.add(new Envelope(address, to, Wire.copy(message)));
  }

  @Override
  public void setTimer(M message) {
    if (!timers.contains(message)) {
      timers.add(message);
    }
  }

  @Override
  public void cancelTimer(M message) {
    timers.remove(message);
  }

  @Override
  public <T> T choose(List<T> options) {
    return options.get(choices.next(options.size()));
  }

  @Override
  public ScheduledExecutorService executor() {
    throw new AssertionError("no program uses an executor");
  }

  @Override
  public Clock clock() {
    throw new AssertionError("no program uses a clock");
  }

  @Override
  public Random random() {
    throw new AssertionError("no program uses random numbers");
  }

  @Override
  public void setTimer(M message, Duration delay) {
    setTimer(message);
  }

  @Override
  public Instant now() {
    throw LiveSetup.unused();
  }

  @Override
  public void effect(Object effect) {
    throw LiveSetup.unused();
  }

  @Override
  public Disk disk() {
    throw LiveSetup.unused();
  }

  @Override
  public void invoke(Object operation) {
    throw LiveSetup.unused();
  }

  @Override
  public void complete(Object result) {
    throw LiveSetup.unused();
  }

  @Override
  public void abort() {
    throw LiveSetup.unused();
  }
}
