package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.jvm.SharedState;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.RestartGroup;
import dev.testlab.internal.node.NodeKind.Body;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Chooser;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.table.Watch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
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

  private final Nodes nodes;
  private final Codec codec;
  private final Watch.Post post;
  private final Doubts doubts = new Doubts();
  private final NodeKind[] kinds;
  private @Nullable Object @Nullable [] live;
  private BooleanSupplier cancelled;
  private final Runnable requireTime = this::requireTime;
  private final EveryPath paths = new EveryPath();

  // Of the run at hand.
  private @Nullable Local runningFrom;
  private @Nullable Event running;

  /** The last step whose paths {@link #run} needed. */
  private Map.@Nullable Entry<List<Object>, StepPaths> recent;

  public Handlers(Nodes nodes, Watch.Post post, BooleanSupplier cancelled) {
    this.nodes = nodes;
    this.codec =
        new Codec(
            nodes.shapes,
            () -> nodes.table.firstUses.add(requireNonNull(runningFrom), requireNonNull(running)));
    this.post = post;
    this.kinds = new NodeKind[nodes.classes.length];
    Arrays.setAll(kinds, node -> nodes.kindOf(node, codec, doubts));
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

  public BooleanSupplier cancellation() {
    return cancelled;
  }

  /** For work that may go on for long without running a handler. */
  public void requireTime() {
    if (cancelled.getAsBoolean()) {
      throw new Cancelled();
    }
  }

  /** Returns the result of {@code work}, which nothing cancels. */
  public <T> T uncancelled(Supplier<T> work) {
    BooleanSupplier before = cancelled;
    ignoreCancellation();
    try {
      return work.get();
    } finally {
      cancelled = before;
    }
  }

  /** From now on runs handlers on these objects, by node, and never on copies. */
  public void runOn(@Nullable Object[] objects) {
    live = objects;
  }

  /**
   * Runs the handler of {@code event} once. If that meets something which the JVM leaves open, the
   * step's other paths are run too, since they decide what the outcome is.
   */
  public Execution run(Local from, Event event, Chooser chooser) {
    doubts.clear();
    HandlerPath path = attempt(from, event, chooser);
    if (path.openings == null && doubts.isEmpty()) {
      return path.run;
    }
    if (recent == null || !recent.getKey().equals(List.of(from, event))) {
      recent = Map.entry(List.of(from, event), settledPaths(from, event));
    }
    HandlerPath settled = recent.getValue().find(path);
    return settled == null || path.openings == null
        ? path.run
        : path.run.as(settled, recent.getValue().openChoicesMatter);
  }

  /** Runs the handler once, and no more. */
  public HandlerPath attempt(Local from, Event event, Chooser chooser) {
    nodes.handlerCalls.increment();
    runningFrom = from;
    running = event;
    Jvm jvm = nodes.definition.jvm();
    Lock turn = jvm.shared.enter();
    Jvm.Entered outer = jvm.enter(null);
    doubts.beginRun();
    post.enter(() -> new StepDescriber(nodes).step(event));
    try {
      Local next = kinds[from.node].withoutHandler(from, event);
      return next != null
          ? new HandlerPath(Execution.quiet(next), new int[0], null)
          : execute(from, event, chooser);
    } catch (ModelError | InputException | UnsupportedValueException e) {
      if (from.node == nodes.definition.world().servicesNode) {
        // Its errors name their call and line themselves.
        throw new ModelError(ModelError.kindOf(e), String.valueOf(e.getMessage()));
      }
      throw new ModelError(
          ModelError.kindOf(e), explain(from, event, String.valueOf(e.getMessage())));
    } finally {
      kinds[from.node].release();
      post.leave();
      outer.leave();
      jvm.shared.leave(turn);
    }
  }

  private String explain(Local from, Event event, String what) {
    StepDescriber describer = new StepDescriber(nodes);
    try {
      return describer.mistake(from, event, what);
    } catch (ModelError undecodable) {
      return describer.step(event) + ": " + describer.secrets.scrub(what);
    }
  }

  private HandlerPath execute(Local from, Event event, Chooser chooser) {
    HandlerRun context =
        new HandlerRun(nodes, codec, event, from.extras, chooser, live == null ? doubts : null);
    Body body = kinds[from.node].begin(from, event, context, live);
    context.body = body;
    context.requireTime = requireTime;
    Throwable thrown;
    if (event.kind == Event.Kind.START) {
      context.startClock();
      thrown = body.boot(null, true);
    } else if (event.kind == Event.Kind.RECOVER) {
      context.edit().isDown = false;
      thrown = body.boot(body.durable(), true);
    } else if (event.kind.isFault()) {
      thrown = strike(from.node, body, body.durable(), context);
    } else {
      Object message = context.messageOf(event);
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
    Execution run =
        new Execution(
            outcome(from, body, context, thrown),
            outputs,
            context.timers.disarmed(),
            context.restart,
            thrown,
            true,
            false);
    return new HandlerPath(run, context.picks(), context.scope.openings());
  }

  /** A restart or a crash. */
  private @Nullable Throwable strike(
      int node, Body body, byte @Nullable [] durable, HandlerRun context) {
    context.losePower();
    RestartGroup.Downtime downtime = nodes.faults.downtime(node);
    if (downtime != RestartGroup.Downtime.NONE) {
      context.edit().isDown = true;
    }
    if (downtime == RestartGroup.Downtime.A_WHILE) {
      context.timers.arm(nodes.table.event(Event.Kind.RECOVER, node, Event.NO_NUMBER));
    }
    return body.boot(durable, downtime == RestartGroup.Downtime.NONE);
  }

  private Outcome outcome(Local from, Body body, HandlerRun context, @Nullable Throwable thrown) {
    int interruptions = context.interruptions();
    if (thrown != null) {
      return new Outcome(from, List.of(), interruptions, thrown.getClass().getName());
    }
    context.scope.finish();
    Local next = body.finish(context.armedTimers(), context.freezeExtras());
    List<Event> sends = context.sends;
    if (sends.size() > 1) {
      sends = new ArrayList<>(sends);
      nodes.table.wire.normalize(sends);
    }
    return new Outcome(next, sends, context.reports, interruptions, null);
  }

  /** Returns the paths of a step, having checked that nothing else decides their outcomes. */
  public StepPaths checkedPaths(Local from, Event event, boolean runsTwice) {
    SharedState shared = nodes.definition.jvm().shared;
    boolean tookTurns = shared.isChanging();
    try {
      StepPaths found = settledPaths(from, event);
      if (runsTwice && kinds[from.node].needsSecondRun(from, event)) {
        requireAgain(from, event, found.outcomes());
      }
      if (tookTurns == shared.isChanging()) {
        return found;
      }
    } catch (ModelError e) {
      if (tookTurns == shared.isChanging()) {
        throw e;
      }
    }
    // Until runs took turns, another thread's change could be seen half done.
    return checkedPaths(from, event, runsTwice);
  }

  private StepPaths settledPaths(Local from, Event event) {
    StepPaths found = paths(from, event);
    if (!doubts.isEmpty()) {
      List<Outcome> expected = found.outcomes();
      Optional<String> cause = doubts.settle(() -> agrees(from, event, expected));
      if (cause.isPresent()) {
        throw ModelError.nondeterminism(new StepDescriber(nodes).step(event) + ": " + cause.get());
      }
    }
    return found;
  }

  private boolean agrees(Local from, Event event, List<Outcome> expected) {
    try {
      return areAlike(expected, everyPath(from, event).outcomes());
    } catch (ModelError ofAnotherAnswer) {
      return false;
    }
  }

  public static boolean areAlike(List<Outcome> some, List<Outcome> others) {
    return some.equals(others) || Set.copyOf(some).equals(Set.copyOf(others));
  }

  /** Runs the step again, and fails if it goes another way. */
  public void requireAgain(Local from, Event event, List<Outcome> expected) {
    List<Outcome> again = paths(from, event).outcomes();
    if (!areAlike(expected, again)) {
      throw ModelError.nondeterminism(
          new StepDescriber(nodes).nondeterminism(event, expected, again));
    }
  }

  /** Runs the step down each of its paths, with the first answer to each doubt. */
  public StepPaths paths(Local from, Event event) {
    doubts.clear();
    return everyPath(from, event);
  }

  private StepPaths everyPath(Local from, Event event) {
    paths.reset();
    List<HandlerPath> all = new ArrayList<>(1);
    do {
      requireTime();
      all.add(attempt(from, event, paths));
      if (all.size() > (post.speculatesOn < 0 ? MAX_PATHS : MAX_SPECULATIVE_PATHS)
          || (all.size() > 1 && paths.choicesOnThisPath() > MAX_CHOICES_IN_A_ROW)) {
        throw new ModelError(
            new StepDescriber(nodes).step(event)
                + ": its choices, draws and hash orders have more than "
                + MAX_PATHS
                + " combinations, or more than "
                + MAX_CHOICES_IN_A_ROW
                + " come in a row; bound the loop around choose, or offer fewer options");
      }
    } while (paths.advance());
    return new StepPaths(nodes, from, all);
  }
}
