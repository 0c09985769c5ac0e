package dev.testlab.internal.trace;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.RestartPoint;
import dev.testlab.internal.semantics.StepTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One step of a trace: what was made to happen, and what came of it. */
public record TraceStep(Cause cause, Effect effect) {
  /**
   * All that a replay needs to take the step again.
   *
   * @param choices the options that {@code choose} returned, in order
   * @param restart where a restart struck inside the handler
   */
  public record Cause(
      String node,
      Action action,
      @Nullable String sender,
      @Nullable Value message,
      List<Value> choices,
      @Nullable RestartPoint restart) {
    /** Tells whether {@code event} is of this kind, at this node and from this sender. */
    boolean isOnRouteOf(Event event, StepTable table) {
      return table.nameOf(event.receiver).equals(node)
          && Action.of(event.kind, action.fault()) == action
          && (!action.hasSender() || table.nameOf(event.sender).equals(sender));
    }

    /** Returns the step without its node, as in {@code Pay[k1] from client}. */
    public String show() {
      String value = message == null ? "" : message.show();
      String event =
          switch (action) {
            case START, RESTART -> action.word;
            case TIMER -> "timer " + value;
            case DELIVER -> value + " from " + sender;
            case DELIVER_AND_KEEP -> value + " from " + sender + ", a copy stays";
            case DROP -> "drop " + value + " from " + sender;
          };
      return event
          + (choices.isEmpty()
              ? ""
              : ", chooses " + choices.stream().map(Value::show).collect(joining(", ")))
          + (restart == null ? "" : ", restart " + restart);
    }
  }

  /**
   * What a replay compares.
   *
   * @param changes the new value of each field that changed
   * @param hash of the node's whole state afterwards, the sends and the class of what was thrown
   */
  public record Effect(
      Map<String, Value> changes, List<Send> sends, @Nullable String thrown, String hash) {}

  /** A message that a step sent. */
  public record Send(String to, Value message) {
    public String show() {
      return message.show() + " to " + to;
    }
  }
}
