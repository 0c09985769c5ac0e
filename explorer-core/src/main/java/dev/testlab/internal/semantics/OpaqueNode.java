package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Disk;
import dev.testlab.Environment;
import dev.testlab.Node;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.Digest;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.Throwables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** One living copy of an opaque node, and the environment that it was built with. */
final class OpaqueNode implements Node<Object>, Environment<Object> {
  private final NodeSpec<?> spec;
  private final NodeClass nodeClass;
  private final StepExecutor executor = new StepExecutor(this);
  final OtherThreads otherThreads = new OtherThreads(this, executor);

  /**
   * What its handlers have asked that has no single answer. It may have kept the one that they got.
   */
  final Set<Doubts.Kind> pastDoubts = EnumSet.noneOf(Doubts.Kind.class);

  private final Random random;
  private @Nullable Node<Object> user;
  private @Nullable HandlerContext current;

  OpaqueNode(NodeSpec<?> spec, NodeClass nodeClass) {
    this.spec = spec;
    this.nodeClass = nodeClass;
    this.random = new Random(Hashes.of(spec.name()));
  }

  @Nullable Throwable call(HandlerContext context, @Nullable Object message) {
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
  Object build(HandlerContext context) {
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
    nodeClass.meetOpaque(user.getClass());
  }

  @Nullable Object userIfBuilt() {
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

  HandlerContext context() {
    HandlerContext context = current;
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
    return context().sender();
  }

  @Override
  public <T> void send(Address<T> to, T message) {
    context().send(to, message);
  }

  @Override
  public void setTimer(Object message) {
    context().setTimer(message);
  }

  @Override
  public void setTimer(Object message, Duration delay) {
    context().setTimer(message, delay);
  }

  @Override
  public void cancelTimer(Object message) {
    context().cancelTimer(message);
  }

  @Override
  public <T> T choose(List<T> options) {
    return context().choose(options);
  }

  @Override
  public Instant now() {
    return context().now();
  }

  @Override
  public void effect(Object effect) {
    context().effect(effect);
  }

  @Override
  public Disk disk() {
    return new Disk() {
      @Override
      public void write(String name, Object value) {
        context().disk().write(name, value);
      }

      @Override
      public void sync() {
        context().disk().sync();
      }

      @Override
      public <T> Optional<T> read(String name) {
        return context().disk().read(name);
      }

      @Override
      public List<String> names() {
        return context().disk().names();
      }
    };
  }

  @Override
  public void invoke(Object operation) {
    context().invoke(operation);
  }

  @Override
  public void complete(@Nullable Object result) {
    context().complete(result);
  }

  @Override
  public void abort() {
    context().abort();
  }
}
