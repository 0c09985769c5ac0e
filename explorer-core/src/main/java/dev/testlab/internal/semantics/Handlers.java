package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnspecifiedOrder;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.RestartGroup;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' handlers, and works out what each event does to a local. One thread uses an instance
 * at a time.
 */
public final class Handlers {
  private static final int MAX_PATHS = 1_000_000;
  private static final int MAX_SPECULATIVE_PATHS = 2_000;
  private static final int MAX_CHOICES_IN_A_ROW = 2_000;

  private final StepTable table;
  private final Codec codec;
  private final Watch.Post post;
  private final OpaqueNodes opaqueNodes;
  private BooleanSupplier cancelled;
  private final EveryPath paths = new EveryPath();

  // Of the run at hand.
  private @Nullable Local runningFrom;
  private @Nullable Event running;

  Handlers(StepTable table, Watch.Post post, BooleanSupplier cancelled) {
    this.table = table;
    this.codec =
        new Codec(
            table.shapes,
            () -> table.primer.add(requireNonNull(runningFrom), requireNonNull(running)));
    this.post = post;
    this.opaqueNodes = new OpaqueNodes(table, codec);
    this.cancelled = cancelled;
  }

  /**
   * From now on runs steps even in a search that has been stopped, as reporting a violation needs.
   */
  public void ignoreCancellation() {
    cancelWhen(() -> false);
  }

  public void cancelWhen(BooleanSupplier condition) {
    cancelled = condition;
  }

  /** Runs the handler of {@code event} once. */
  public Execution run(Local from, Event event, Chooser chooser) {
    table.handlerCalls.increment();
    runningFrom = from;
    running = event;
    post.enter(() -> new Narrator(table).step(event));
    try {
      Local next = withoutHandler(from, event);
      return next != null ? Execution.quiet(next) : execute(from, event, chooser);
    } catch (ModelError | InputException | UnsupportedValueException e) {
      throw new ModelError(
          ModelError.kindOf(e), explain(from, event, String.valueOf(e.getMessage())));
    } finally {
      post.leave();
    }
  }

  private String explain(Local from, Event event, String what) {
    Narrator narrator = new Narrator(table);
    try {
      return narrator.mistake(from, event, what);
    } catch (ModelError undecodable) {
      return narrator.step(event) + ": " + narrator.secrets.scrub(what);
    }
  }

  /** Returns where a step leads that runs none of the user's code, or null for any other. */
  private @Nullable Local withoutHandler(Local from, Event event) {
    return switch (event.kind) {
      case MESSAGE -> from.isDown() ? from : null;
      case PARTITION ->
          table.local(
              from.node, from.fields, new Event[] {table.cuts.healing(event)}, Extras.NONE, null);
      case HEAL -> table.local(from.node, from.fields, Event.NONE, Extras.NONE, null);
      case WAIT -> table.withClock(from, event.number);
      default -> null;
    };
  }

  private Execution execute(Local from, Event event, Chooser chooser) {
    HandlerContext context = new HandlerContext(table, codec, event, from.extras, chooser);
    Body body =
        table.nodeClasses[from.node].isOpaque
            ? opaqueNodes.bodyOf(from, event, context)
            : new CopiedBody(table, codec, context, from);
    Throwable thrown;
    if (event.kind == Event.Kind.START) {
      context.startClock();
      thrown = body.boot(null, true);
    } else if (event.kind == Event.Kind.RECOVER) {
      context.edit().isDown = false;
      thrown = body.boot(body.durableBefore(), true);
    } else if (event.kind.isFault()) {
      thrown = strike(from.node, body, body.durableBefore(), context);
    } else {
      Object message = requireNonNull(codec.decode(event.value, null));
      context.consume(from.timers, message);
      thrown = body.receive(message);
    }
    for (int struck = 0; struck < context.interruptions(); struck++) {
      thrown = strike(from.node, body, context.durableAtRestart, context);
    }
    List<Event> outputs =
        context.reports.isEmpty()
            ? context.sends
            : Stream.concat(context.sends.stream(), context.reports.stream()).toList();
    return new Execution(
        outcome(from, body, context, thrown),
        outputs,
        context.timers.disarmed(),
        context.restart,
        thrown,
        thrown != null && body instanceof CopiedBody copied ? copied.node() : null);
  }

  /** A restart or a crash. */
  private @Nullable Throwable strike(
      int node, Body body, byte @Nullable [] durable, HandlerContext context) {
    context.losePower();
    RestartGroup.Downtime downtime = table.layout.downtime(node);
    if (downtime != RestartGroup.Downtime.NONE) {
      context.edit().isDown = true;
    }
    if (downtime == RestartGroup.Downtime.A_WHILE) {
      context.timers.arm(table.recovery(node));
    }
    return body.boot(durable, downtime == RestartGroup.Downtime.NONE);
  }

  private Outcome outcome(
      Local from, Body body, HandlerContext context, @Nullable Throwable thrown) {
    int interruptions = context.interruptions();
    if (thrown != null) {
      return new Outcome(from, List.of(), interruptions, thrown.getClass().getName());
    }
    Local next = body.finish(context.armedTimers(), context.freezeExtras());
    List<Event> sends = context.sends;
    if (sends.size() > 1) {
      sends = new ArrayList<>(sends);
      table.wire.normalize(sends);
    }
    return new Outcome(next, sends, context.reports, interruptions, null);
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
