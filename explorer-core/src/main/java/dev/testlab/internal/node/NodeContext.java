package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.History;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.model.World;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.RestartPoint;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a handler can call. It checks each call, and adds its result to the {@link HandlerRun}. */
final class NodeContext implements Context<Object>, History.Copier {
  private final HandlerRun run;
  private final Nodes nodes;
  private final Codec codec;
  private final Event event;
  private final CallGuard guard;
  private int effects;
  private int completions;
  private @Nullable NodeDisk disk;

  NodeContext(HandlerRun run, Nodes nodes, Codec codec, Event event) {
    this.run = run;
    this.nodes = nodes;
    this.codec = codec;
    this.event = event;
    this.guard = run.guard;
  }

  @Override
  public Address<Object> self() {
    return addressOf(event.receiver);
  }

  @Override
  public <T> Address<T> sender() {
    if (run.isStarting) {
      throw new IllegalStateException("onStart has no sender");
    }
    return addressOf(event.sender);
  }

  @SuppressWarnings("unchecked") // The contract of sender() says so.
  private <T> Address<T> addressOf(int node) {
    return (Address<T>) nodes.definition.nodes().get(node).address();
  }

  @Override
  public <T> void send(Address<T> to, T message) {
    guard.enter();
    int receiver = to == null ? -1 : nodes.definition.indexOf(to.name());
    if (receiver < 0 || nodes.definition.world().isHidden(receiver)) {
      List<String> names =
          nodes.definition.nodes().stream()
              .map(NodeSpec::name)
              .filter(name -> !World.HIDDEN.contains(name))
              .toList();
      throw guard.fail(
          "it sends to "
              + to
              + ", which is no node's address."
              + Suggestions.didYouMean(String.valueOf(to), names)
              + " Declare that node with setup.node(...), or send to one of "
              + names);
    }
    guard.countLastingCall();
    Event sent =
        nodes.table.event(Event.Kind.MESSAGE, event.receiver, receiver, run.encode(message));
    run.mayRestart(true, RestartPoint.Call.SEND, run.sends.size() + 1);
    run.sends.add(run.output(sent));
    run.mayRestart(false, RestartPoint.Call.SEND, run.sends.size());
  }

  @Override
  public void effect(Object effect) {
    guard.enter();
    Event done = run.store(effect);
    run.mayRestart(true, RestartPoint.Call.EFFECT, ++effects);
    run.edit().addEffect(done);
    run.mayRestart(false, RestartPoint.Call.EFFECT, effects);
  }

  @Override
  public NodeDisk disk() {
    disk = disk != null ? disk : new NodeDisk(run);
    return disk;
  }

  @Override
  public Instant now() {
    return run.now(false);
  }

  @Override
  public void invoke(Object operation) {
    report(new History.Invoke(requireNonNull(operation, "operation")));
  }

  @Override
  public void complete(@Nullable Object result) {
    if (event.kind == Event.Kind.START) {
      throw guard.fail(
          "it completes an operation in its first onStart, which has no place in time; do that on a"
              + " timer");
    }
    guard.enter();
    run.mayRestart(true, RestartPoint.Call.COMPLETE, ++completions);
    report(new History.Return(result));
    run.mayRestart(false, RestartPoint.Call.COMPLETE, completions);
  }

  @Override
  public void abort() {
    report(new History.Abort());
  }

  private void report(Object report) {
    guard.enter();
    int history = nodes.definition.world().historyNode;
    if (history == World.ABSENT) {
      throw guard.fail(
          "it reports an operation, and nothing checks those; add setup.linearizable(...)");
    }
    guard.countLastingCall();
    run.reports = run.reports.isEmpty() ? new ArrayList<>() : run.reports;
    run.reports.add(
        run.output(
            nodes.table.event(Event.Kind.MESSAGE, event.receiver, history, run.encode(report))));
  }

  @Override
  public String freeze(@Nullable Object value) {
    try {
      return new String(
          HandlerRun.unscoped(() -> codec.encode(value)), StandardCharsets.ISO_8859_1);
    } catch (UnsupportedValueException e) {
      throw guard.fail("cannot copy the specification or a result: " + e.getMessage());
    }
  }

  @Override
  public @Nullable Object thaw(String frozen) {
    return HandlerRun.unscoped(
        () -> codec.decode(frozen.getBytes(StandardCharsets.ISO_8859_1), null));
  }

  @Override
  public void setTimer(Object message) {
    run.timers.arm(timer(message, Event.NO_NUMBER));
  }

  @Override
  public void setTimer(Object message, Duration delay) {
    long millis = TimeRules.millis(delay);
    run.scope.noteDelay(millis);
    Event timer =
        timer(
            message,
            nodes.definition.world().time == null ? Event.NO_NUMBER : run.extras().clock + millis);
    run.timers.arm(timer, millis);
  }

  @Override
  public void cancelTimer(Object message) {
    guard.enter();
    run.timers.disarm(run.encode(message));
  }

  private Event timer(Object message, long due) {
    guard.enter();
    guard.countLastingCall();
    return run.output(
        nodes.table.event(
            Event.Kind.TIMER, event.receiver, event.receiver, run.encode(message), due));
  }

  @Override
  public <T> T choose(List<T> options) {
    guard.enter();
    if (options.isEmpty()) {
      throw guard.fail(
          "it chooses from an empty list; give choose at least one option, or check isEmpty()"
              + " first");
    }
    return options.get(run.pick(options));
  }
}
