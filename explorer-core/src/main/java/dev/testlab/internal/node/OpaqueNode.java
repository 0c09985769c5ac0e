package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Disk;
import dev.testlab.Environment;
import dev.testlab.Node;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.SharedState;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.Throwables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** One living copy of an opaque node, and the environment that it was built with. */
public final class OpaqueNode implements Node<Object>, Environment<Object> {
  private final NodeSpec<?> spec;
  private final Nodes nodes;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private volatile boolean isClosed;
  private final StepExecutor executor = new StepExecutor(this);
  public final OtherThreads otherThreads = new OtherThreads(this, executor);

  /**
   * What its handlers have asked that has no single answer. It may have kept the one that they got.
   */
  final Set<Doubts.Kind> pastDoubts = EnumSet.noneOf(Doubts.Kind.class);

  private final Random random;
  private @Nullable Node<Object> user;
  private @Nullable HandlerRun current;

  OpaqueNode(Nodes nodes, int index) {
    this.nodes = nodes;
    this.spec = nodes.definition.nodes().get(index);
    this.random = new Random(Hashes.of(spec.name()));
  }

  @Override
  public <C extends AutoCloseable> C closeLater(C resource) {
    requireNonNull(resource, "resource");
    if (resources.stream().noneMatch(known -> known == resource)) {
      resources.push(resource);
    }
    nodes.watch.closeAtEnd(this, this::closeBetweenSteps);
    return resource;
  }

  /** Ends its threads, and closes what it has registered, the latest first. */
  public void close() {
    isClosed = true;
    otherThreads.close(nodes.definition.jvm());
    while (!resources.isEmpty()) {
      nodes.watch.forget(this);
      nodes.watch.watched("node " + spec.name() + ", in closing a resource", this::closeLatest);
    }
  }

  private void closeLatest() {
    Jvm jvm = nodes.definition.jvm();
    Jvm.Entered outer =
        jvm.enter(
            new ClosingScope(
                jvm, what -> nodes.watch.refusedClosings.putIfAbsent(spec.name(), what)));
    try {
      resources.pop().close();
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (Exception | Error e) {
      // This copy belongs to no run any more, so nothing that it does is a finding.
    } finally {
      outer.leave();
    }
  }

  /** Undoes what closing does to statics, as the end of a step would. */
  private void closeBetweenSteps() {
    SharedState shared = nodes.definition.jvm().shared;
    Lock turn = shared.enter();
    try {
      close();
    } finally {
      shared.leave(turn);
    }
  }

  boolean isClosed() {
    return isClosed;
  }

  @Nullable Throwable call(HandlerRun context, @Nullable Object message) {
    current = context;
    otherThreads.beginStep();
    try {
      return context.call(this, message);
    } finally {
      current = null;
      // An interrupt that a task aimed at another of the node's threads has hit this one.
      Thread.interrupted();
    }
  }

  /** Builds the user's node without starting it. */
  Object build(HandlerRun context) {
    current = context;
    Throwable thrown =
        context.call(
            new Node<Object>() {
              @Override
              public void onStart(Context<Object> unused) {
                construct();
              }

              @Override
              public void onMessage(Object message, Context<Object> unused) {}
            },
            null);
    current = null;
    if (thrown != null) {
      throw new InputException(
          "the view of "
              + spec.name()
              + " while it is down needs its factory, which threw "
              + Throwables.summary(thrown)
              + "; read the disk in onStart instead");
    }
    return user();
  }

  @SuppressWarnings("unchecked") // Setup.opaque takes only a factory of nodes.
  private void construct() {
    user = (Node<Object>) requireNonNull(spec.opaque()).apply(this);
    if (user == null) {
      throw new InputException("its factory returned null");
    }
    nodes.classes[spec.index()].meetOpaque(user.getClass());
  }

  public @Nullable Object userIfBuilt() {
    return user;
  }

  /** Hashes its objects, and those of the tasks that it has handed on. */
  long digest(int[] picks) {
    // A thread's stack cannot be read, so only the same picks are sure to give the same one.
    long history = Hashes.of(Arrays.toString(picks));
    return otherThreads.hasSuspendedTasks()
        ? history
        : Digest.exact(Arrays.asList(user, executor.tasks(), otherThreads.leftovers()), history);
  }

  Node<Object> user() {
    return requireNonNull(user);
  }

  @Override
  public void onStart(Context<Object> context) {
    construct();
    user().onStart(this);
    executor.drain();
    otherThreads.review();
  }

  @Override
  public void onMessage(Object message, Context<Object> context) {
    if (message instanceof StepExecutor.Task || message instanceof StepExecutor.Work) {
      executor.fire(message);
    } else {
      user().onMessage(message, this);
    }
    executor.drain();
    otherThreads.review();
  }

  HandlerRun context() {
    HandlerRun context = current;
    if (context == null) {
      throw new InputException(
          "the environment of " + spec.name() + " was used outside its handlers");
    }
    return context;
  }

  @Override
  public ScheduledExecutorService executor() {
    return executor;
  }

  @Override
  public Clock clock() {
    return ((InstantSource) this::now).withZone(ZoneOffset.UTC);
  }

  @Override
  public Random random() {
    return random;
  }

  @Override
  @SuppressWarnings("unchecked") // Its handlers take any object.
  public Address<Object> self() {
    return (Address<Object>) spec.address();
  }

  @Override
  public <T> Address<T> sender() {
    return context().api.sender();
  }

  @Override
  public <T> void send(Address<T> to, T message) {
    context().api.send(to, message);
  }

  @Override
  public void setTimer(Object message) {
    context().api.setTimer(message);
  }

  @Override
  public void setTimer(Object message, Duration delay) {
    context().api.setTimer(message, delay);
  }

  @Override
  public void cancelTimer(Object message) {
    context().api.cancelTimer(message);
  }

  @Override
  public <T> T choose(List<T> options) {
    return context().api.choose(options);
  }

  @Override
  public Instant now() {
    return context().api.now();
  }

  @Override
  public void effect(Object effect) {
    context().api.effect(effect);
  }

  @Override
  public Disk disk() {
    return new Disk() {
      @Override
      public void write(String name, Object value) {
        context().api.disk().write(name, value);
      }

      @Override
      public void sync() {
        context().api.disk().sync();
      }

      @Override
      public <T> Optional<T> read(String name) {
        return context().api.disk().read(name);
      }

      @Override
      public List<String> names() {
        return context().api.disk().names();
      }
    };
  }

  @Override
  public void invoke(Object operation) {
    context().api.invoke(operation);
  }

  @Override
  public void complete(@Nullable Object result) {
    context().api.complete(result);
  }

  @Override
  public void abort() {
    context().api.abort();
  }
}
