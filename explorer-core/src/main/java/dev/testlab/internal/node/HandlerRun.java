package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.Node;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.faults.NodeFault;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hooks.Scope;
import dev.testlab.internal.hooks.Scopes;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.jvm.PropertyScope;
import dev.testlab.internal.jvm.Refusal;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.table.Chooser;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.OpenChoice;
import dev.testlab.internal.table.RestartPoint;
import dev.testlab.internal.table.Schedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a handler, and of the {@code onStart} that follows if a restart strikes: what it has
 * chosen, sent and changed so far.
 */
final class HandlerRun {
  private static final int[] NO_PICKS = {};

  /** What a clock shows at the start. Some code takes 0 for "never". */
  private static final Instant CLOCK_ORIGIN = Instant.ofEpochSecond(946_684_800);

  final List<Event> sends = new ArrayList<>();
  final ArmedTimers timers;
  final StepScope scope;
  final NodeContext api;
  final CallGuard guard = new CallGuard();
  List<Event> reports = List.of();

  /** Where restarts have struck, with the durable fields as they were at the last. */
  @Nullable RestartPoint restart;

  byte @Nullable [] durableAtRestart;

  /** Null while an opaque node goes through its past, where no restart strikes. */
  NodeKind.@Nullable Body body;

  /** For a step that takes long: throws once the search has been stopped. */
  Runnable requireTime = () -> {};

  private final Nodes nodes;
  private final Codec codec;
  private final Event event;
  final Chooser chooser;
  private final @Nullable Doubts doubts;

  /** Whether a restart can cut the call at hand short. */
  private boolean isInterruptible;

  boolean isStarting;

  private Extras extras;
  private boolean ownsExtras;

  private int[] picks = NO_PICKS;
  private int pickCount;

  // Of the call at hand.

  private int firstPick;
  private long outputs;

  HandlerRun(
      Nodes nodes,
      Codec codec,
      Event event,
      Extras extras,
      Chooser chooser,
      @Nullable Doubts doubts) {
    this.doubts = doubts;
    this.scope = new StepScope(nodes, this, event.receiver, doubts);
    this.extras = extras;
    this.nodes = nodes;
    this.codec = codec;
    this.event = event;
    this.chooser = chooser;
    this.api = new NodeContext(this, nodes, codec, event);
    this.timers = new ArmedTimers(nodes.definition, codec);
  }

  Extras extras() {
    return extras;
  }

  /** Returns the extras, to be changed. */
  Extras edit() {
    extras = ownsExtras ? extras : extras.copy();
    ownsExtras = true;
    return extras;
  }

  /** Returns the extras as they are now, never to be changed. */
  Extras freezeExtras() {
    ownsExtras = false;
    return extras;
  }

  void advanceClockTo(long millis) {
    if (hasClock() && millis > extras.clock) {
      edit().clock = millis;
    }
  }

  void startClock() {
    if (nodes.definition.hasVirtualTime() && !nodes.definition.world().isHidden(event.receiver)) {
      mayStrike(NodeFault.Site.CLOCK_SETTING, "", List.of("clock on time"), false);
      mayStrike(NodeFault.Site.CLOCK_RATE, "", List.of("clock steady"), false);
    }
  }

  /**
   * Chooses among what {@code ordinarily} happens at a site and the faults that can strike there,
   * and returns the place of the choice.
   */
  int mayStrike(NodeFault.Site site, String name, List<String> ordinarily, boolean isOpenChoice) {
    List<NodeFault.Strike> strikes = nodes.faults.strikesAt(site, name, event.receiver, extras);
    List<String> options = new ArrayList<>(ordinarily);
    strikes.forEach(strike -> options.add(strike.words()));
    int index =
        options.size() == 1
            ? 0
            : isOpenChoice ? scope.pick(OpenChoice.among(options)) : pick(options);
    if (index >= ordinarily.size()) {
      strikes.get(index - ordinarily.size()).effect().accept(edit());
    }
    return index;
  }

  /** Takes the node's armed timers over, but for the one that fires, if any does. */
  void consume(Event[] armed, Object message) {
    timers.inherit(armed, extras.schedule, event);
    if (event.number > extras.clock) {
      edit().clock = event.number;
    }
    if (event.kind == Event.Kind.TIMER
        && limitsTimers()
        && !(message instanceof StepExecutor.Work)
        && !extras.schedule.isPastLimit()) {
      edit().firings = new TreeMap<>(extras.firings);
      extras.firings.merge(ArmedTimers.sortOf(event, message), 1, Integer::sum);
    }
  }

  /** Ends the step for the timers, which may change the extras. */
  Event[] armedTimers() {
    ArmedTimers.Kept kept = timers.finish(extras);
    if (!kept.schedule().hasContentOf(extras.schedule)) {
      edit().schedule = kept.schedule();
    }
    return kept.timers();
  }

  int interruptions() {
    return restart == null ? 0 : restart.count();
  }

  void losePower() {
    timers.clear();
    scope.restart();
    if (!extras.schedule.isEmpty()) {
      edit().schedule = Schedule.NONE;
    }
    if (!extras.disk.isEmpty()) {
      api.disk().losePower();
    }
  }

  int[] picks() {
    return pickCount == 0 ? NO_PICKS : Arrays.copyOf(picks, pickCount);
  }

  int[] picksOfCall() {
    return Arrays.copyOfRange(picks, firstPick, pickCount);
  }

  /** A timer never leaves its JVM, so unlike a message it keeps its literals. */
  Object messageOf(Event received) {
    return requireNonNull(
        received.kind == Event.Kind.TIMER
            ? codec.decodeWithLiterals(received.value)
            : codec.decode(received.value, null));
  }

  /** Runs a node's factory as a part of this step. */
  Object runFactory(Supplier<Object> factory) {
    isInterruptible = false;
    guard.open();
    Scope outer = Scopes.swap(scope);
    Object node;
    try {
      node = factory.get();
    } catch (CallGuard.Unwind | Refusal | InputException e) {
      guard.requireNoMistake(nodes.definition.jvm());
      throw e;
    } finally {
      Scopes.swap(outer);
      guard.close();
    }
    guard.requireNoMistake(nodes.definition.jvm());
    return node;
  }

  /**
   * Runs the engine's own work, which calls users' constructors and hash codes, outside the step's
   * scope.
   */
  static <T extends @Nullable Object> T unscoped(Supplier<T> work) {
    Scope outer = Scopes.swap(null);
    try {
      return work.get();
    } finally {
      Scopes.swap(outer);
    }
  }

  /**
   * Returns a hash of what the last call sent, armed and reported, and of its extras afterwards.
   */
  long outputsOfCall() {
    return Hashes.of(outputs, extras.hash());
  }

  /**
   * Runs {@code onMessage}, or {@code onStart} if there is no message, and returns what it threw.
   */
  @Nullable Throwable call(Object node, @Nullable Object message) {
    firstPick = pickCount;
    outputs = 0;
    scope.meet(node);
    // A specification has one answer to each history, so like a property it has no choices.
    PropertyScope ofHistory =
        event.receiver == nodes.definition.world().historyNode
            ? new PropertyScope(nodes.definition.jvm(), doubts)
            : null;
    Scope outer = Scopes.swap(ofHistory != null ? ofHistory : scope);
    Throwable thrown;
    try {
      thrown = dispatch(node, message);
    } finally {
      Scopes.swap(outer);
    }
    scope.rereadSecrets();
    if (ofHistory != null && ofHistory.refusal() != null) {
      guard.blame(ofHistory.refusal());
    }
    guard.requireNoMistake(nodes.definition.jvm());
    return thrown;
  }

  @SuppressWarnings(
      "unchecked") // A message of the wrong type makes the handler throw, as it should.
  private @Nullable Throwable dispatch(Object node, @Nullable Object message) {
    isStarting = message == null;
    int restartsInStep = interruptions() + (event.kind.isFault() ? 1 : 0);
    isInterruptible =
        event.kind != Event.Kind.START && nodes.faults.canInterrupt(event.receiver, restartsInStep);
    guard.open();
    try {
      if (message == null) {
        ((Node<Object>) node).onStart(api);
      } else {
        ((Node<Object>) node).onMessage(message, api);
      }
      return null;
    } catch (InputException e) {
      guard.blame(e);
      return null;
    } catch (LinkageError e) {
      guard.blameClassPath(e);
      return null;
    } catch (Throwable thrown) {
      if (Throwables.isOutOfMemory(thrown)) {
        throw (OutOfMemoryError) thrown;
      }
      return thrown;
    } finally {
      guard.close();
    }
  }

  /** A sum, since sends to different nodes may come in any order. */
  Event output(Event made) {
    outputs += made.hash;
    return made;
  }

  Event store(Object value) {
    guard.countLastingCall();
    return nodes.table.event(Event.Kind.DATA, event.receiver, event.receiver, encode(value));
  }

  Object load(Event stored) {
    return unscoped(() -> messageOf(stored));
  }

  Instant now(boolean isSystemClock) {
    guard.enter();
    if (!hasClock()) {
      throw guard.fail("it reads the clock, and the model has none; add setup.time()");
    } else if (extras.clock >= Extras.NO_CLOCK) {
      throw guard.fail("it reads a clock that this analysis has left out");
    }
    if (!nodes.definition.hasVirtualTime() && event.kind != Event.Kind.START) {
      mayStrike(NodeFault.Site.CLOCK_READ, "", List.of("no pause"), isSystemClock);
    }

    return CLOCK_ORIGIN.plusMillis(extras.clock);
  }

  void mayRestart(boolean before, RestartPoint.Call call, int number) {
    if (!isInterruptible) {
      return;
    }
    RestartPoint point = new RestartPoint(before, call, number, null);
    if (chooser.restartsAt(point)) {
      try {
        durableAtRestart = unscoped(requireNonNull(body)::durable);
      } catch (ModelError e) {
        throw guard.fail(String.valueOf(e.getMessage()));
      }
      restart = restart == null ? point : restart.followedBy(point);
      throw guard.interrupt();
    }
  }

  boolean hasClock() {
    return nodes.definition.world().time != null;
  }

  boolean limitsTimers() {
    return nodes.definition.world().timerLimit > 0;
  }

  /** Makes a choice, for the handler or for the engine. */
  int pick(List<?> options) {
    guard.countLastingCall();
    Scope outer = Scopes.swap(null);
    int index;
    try {
      index = chooser.choose(options);
    } finally {
      Scopes.swap(outer);
    }
    picks = pickCount < picks.length ? picks : Arrays.copyOf(picks, 2 * pickCount + 1);
    picks[pickCount++] = index;
    if (!(options instanceof OpenChoice)) {
      scope.noteOwnPick(index);
    }
    return index;
  }

  /** Tells a trace of something that went the only way it could. */
  void show(OpenChoice only) {
    chooser.note(only);
  }

  byte[] encode(@Nullable Object message) {
    if (message == null) {
      throw guard.fail("it uses null as a message or timer; use a record or an enum constant");
    }
    scope.rereadSecrets();
    Scope outer = Scopes.swap(null);
    try {
      return codec.encode(message);
    } catch (UnsupportedValueException e) {
      throw guard.fail(
          "cannot copy a message: "
              + e.within(message.getClass().isHidden() ? "" : message.getClass().getSimpleName())
                  .getMessage());
    } finally {
      Scopes.swap(outer);
    }
  }
}
