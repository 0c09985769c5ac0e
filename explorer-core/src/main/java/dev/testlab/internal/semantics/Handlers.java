package dev.testlab.internal.semantics;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnspecifiedOrder;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' handlers, always on a node freshly decoded from canonical bytes, so that nothing but
 * the content of its fields can reach them. One thread uses an instance at a time.
 */
public final class Handlers {
  private static final int MAX_PATHS = 1_000_000;
  private static final int MAX_SPECULATIVE_PATHS = 2_000;
  private static final int MAX_CHOICES_IN_A_ROW = 2_000;

  private final StepTable table;
  private final Codec codec;
  private final Watch.Post post;
  private BooleanSupplier cancelled;
  private final EveryPath paths = new EveryPath();

  Handlers(StepTable table, Codec codec, Watch.Post post, BooleanSupplier cancelled) {
    this.table = table;
    this.codec = codec;
    this.post = post;
    this.cancelled = cancelled;
  }

  /**
   * From now on runs steps even in a search that has been stopped, as reporting a violation needs.
   */
  public void ignoreCancellation() {
    cancelled = () -> false;
  }

  /** Runs the handler of {@code event} once. */
  public Execution run(Local from, Event event, Chooser chooser) {
    post.enter(() -> new Narrator(table).step(event));
    try {
      return execute(from, event, chooser);
    } catch (ModelError | InputException | UnsupportedValueException e) {
      throw new ModelError(
          ModelError.kindOf(e), new Narrator(table).step(event) + ": " + e.getMessage());
    } finally {
      post.leave();
    }
  }

  private Execution execute(Local from, Event event, Chooser chooser) {
    NodeClass nodeClass = table.nodeClasses[from.node];
    HandlerContext context = new HandlerContext(table, codec, event, chooser);
    Object node;
    Throwable thrown;
    if (event.kind == Event.Kind.START || event.kind == Event.Kind.RESTART) {
      node =
          boot(
              nodeClass,
              event.kind == Event.Kind.START
                  ? null
                  : nodeClass.encodeDurable(nodeClass.decode(from.fields, codec, null), codec));
      thrown = call(nodeClass, node, null, context);
    } else {
      node = nodeClass.decode(from.fields, codec, null);
      for (Event timer : from.timers) {
        if (timer != event) {
          context.timers.add(timer);
        }
      }
      thrown = call(nodeClass, node, codec.decode(event.value, null), context);
      if (context.restart != null) {
        node = boot(nodeClass, context.durableAtRestart);
        context.timers.clear();
        thrown = call(nodeClass, node, null, context);
      }
    }
    return new Execution(
        outcome(from, node, context, thrown), context.sends, context.restart, thrown);
  }

  private Object boot(NodeClass nodeClass, byte @Nullable [] durable) {
    Object node = nodeClass.decode(nodeClass.encode(nodeClass.create(), codec), codec, null);
    if (durable != null) {
      nodeClass.restoreDurable(node, durable, codec);
    }
    return node;
  }

  private @Nullable Throwable call(
      NodeClass nodeClass, Object node, @Nullable Object message, HandlerContext context) {
    List<@Nullable Object> before = nodeClass.beforeHandler(node, codec);
    Throwable thrown = context.call(node, message);
    if (context.mistake != null) {
      throw new ModelError(context.kindOfMistake, context.mistake);
    }
    nodeClass.requireKept(node, before, codec);
    return thrown;
  }

  private Outcome outcome(
      Local from, Object node, HandlerContext context, @Nullable Throwable thrown) {
    boolean interrupted = context.restart != null;
    if (thrown != null) {
      return new Outcome(from, List.of(), interrupted, thrown.getClass().getName());
    }
    context.timers.sort(Event.BY_CONTENT);
    Local next =
        table.local(
            from.node,
            table.nodeClasses[from.node].encode(node, codec),
            context.timers.toArray(Event.NONE));
    List<Event> sends = context.sends;
    if (sends.size() > 1) {
      sends = new ArrayList<>(sends);
      table.wire.normalize(sends);
    }
    return new Outcome(next, sends, interrupted, null);
  }

  /** Returns the distinct outcomes of a step, having checked that a second run gives the same. */
  List<Outcome> outcomes(Local from, Event event) {
    List<Outcome> outcomes = everyOutcome(from, event);
    requireAgain(from, event, outcomes, true);
    return outcomes;
  }

  /**
   * Runs the step again, with {@code Set.of} and {@code Map.of} turned around if {@code reversed}.
   */
  void requireAgain(Local from, Event event, List<Outcome> expected, boolean reversed) {
    List<Outcome> again;
    UnspecifiedOrder.reverse(reversed);
    try {
      again = everyOutcome(from, event);
    } finally {
      UnspecifiedOrder.reverse(false);
    }
    if (!again.equals(expected) && !Set.copyOf(again).equals(Set.copyOf(expected))) {
      throw ModelError.nondeterminism(new Narrator(table).nondeterminism(event, expected, again));
    }
  }

  private List<Outcome> everyOutcome(Local from, Event event) {
    paths.reset();
    Outcome first = nextPath(from, event);
    if (!paths.advance()) {
      return List.of(first);
    }
    Set<Outcome> outcomes = new LinkedHashSet<>(List.of(first));
    int count = 1;
    do {
      outcomes.add(nextPath(from, event));
      if (++count > (post.speculatesOn < 0 ? MAX_PATHS : MAX_SPECULATIVE_PATHS)
          || paths.choicesOnThisPath() > MAX_CHOICES_IN_A_ROW) {
        throw new ModelError(
            new Narrator(table).step(event)
                + ": its choices have more than "
                + MAX_PATHS
                + " combinations, or more than "
                + MAX_CHOICES_IN_A_ROW
                + " come in a row; bound the loop around choose, or offer fewer options");
      }
    } while (paths.advance());
    return List.copyOf(outcomes);
  }

  private Outcome nextPath(Local from, Event event) {
    if (cancelled.getAsBoolean()) {
      throw new Cancelled();
    }
    return run(from, event, paths).outcome();
  }
}
