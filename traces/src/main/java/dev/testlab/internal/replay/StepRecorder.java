package dev.testlab.internal.replay;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.node.Execution;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Chooser;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.OpenChoice;
import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.table.RestartPoint;
import dev.testlab.internal.trace.ContentHash;
import dev.testlab.internal.trace.LongValues;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a real handler once, and writes down the step that it took. */
final class StepRecorder {
  /** A step as the engine and as a trace see it. */
  record Recorded(
      Move move, Outcome outcome, TraceStep step, boolean isLeftOut, @Nullable String throwSite) {}

  final StepDescriber describer;
  private final Semantics semantics;
  private final LongValues longValues = new LongValues();

  /**
   * By node. Its next step mostly starts where its last ended, and a large state takes long to
   * tell.
   */
  private final Map<Integer, Map.Entry<Local, Map<String, Value>>> lastStates = new HashMap<>();

  StepRecorder(Semantics semantics) {
    this.semantics = semantics;
    this.describer =
        new StepDescriber(semantics.nodes, semantics.definition.jvm().secrets.forNewRun());
  }

  Recorded record(Local from, Event event, Move.Fault fault, Chooser chooser) {
    List<Value> choices = new ArrayList<>();
    List<Integer> places = new ArrayList<>();
    Execution execution =
        fault.loses()
            ? Execution.quiet(from)
            : semantics.handlers.run(from, event, noting(choices, places, chooser));
    for (int i = choices.size() - 1; i >= 0 && !execution.showsOpenChoices(); i--) {
      if (OpenChoice.isOne(choices.get(i))) {
        choices.remove(i);
        places.remove(i);
      }
    }
    TraceStep.Effect effect = effect(from, execution);
    choices.replaceAll(this::shortened);
    TraceStep.Cause cause = cause(event, fault, choices, places, execution.restart());
    Move move = semantics.steps.move(from, event, execution.outcome(), fault, null);
    return new Recorded(
        move,
        execution.outcome(),
        new TraceStep(cause, effect),
        execution.isLeftOut(),
        execution.thrown() == null ? null : Throwables.site(execution.thrown()));
  }

  /** Writes down only what a replay needs of a step that has no choice, and runs no handler. */
  TraceStep recordCause(Move move) {
    return new TraceStep(
        cause(move.event, move.fault, List.of(), List.of(), move.route.restarts()),
        TraceStep.Effect.UNKNOWN);
  }

  private TraceStep.Cause cause(
      Event event,
      Move.Fault fault,
      List<Value> choices,
      List<Integer> places,
      @Nullable RestartPoint restart) {
    Action action = Action.of(event.kind, fault);
    return new TraceStep.Cause(
        semantics.definition.nameOf(event.receiver),
        action,
        action.hasSender() ? semantics.definition.nameOf(event.sender) : null,
        action.hasMessage() ? shortened(describer.value(event)) : null,
        choices,
        places,
        restart);
  }

  private Chooser noting(List<Value> choices, List<Integer> places, Chooser chooser) {
    return new Chooser() {
      @Override
      public int choose(List<?> options) {
        int index = chooser.choose(options);
        choices.add(describer.valueOf(options.get(index)));
        places.add(index);
        return index;
      }

      @Override
      public void note(OpenChoice only) {
        choices.add(describer.valueOf(only.get(0)));
        places.add(0);
        chooser.note(only);
      }

      @Override
      public void noteSecret(Object value) {
        describer.secrets.remember(value);
      }

      @Override
      public boolean restartsAt(RestartPoint point) {
        return chooser.restartsAt(point);
      }
    };
  }

  private Map<String, Value> stateOf(Local local) {
    Map.Entry<Local, Map<String, Value>> last = lastStates.get(local.node);
    if (last == null || last.getKey() != local) {
      last = Map.entry(local, describer.state(local));
      lastStates.put(local.node, last);
    }
    return last.getValue();
  }

  private TraceStep.Effect effect(Local from, Execution execution) {
    Map<String, Value> before = stateOf(from);
    Map<String, Value> after = stateOf(execution.outcome().next());
    Map<String, Value> changes = new LinkedHashMap<>(after);
    changes.entrySet().removeIf(field -> field.getValue().equals(before.get(field.getKey())));
    List<TraceStep.Send> sends = new ArrayList<>();
    for (Event sent : execution.sendsInOrder()) {
      sends.add(
          new TraceStep.Send(semantics.definition.nameOf(sent.receiver), describer.value(sent)));
    }
    Throwable thrown = execution.thrown();
    String hash =
        ContentHash.of(after, sends, thrown == null ? null : thrown.getClass().getSimpleName());
    changes.replaceAll((field, value) -> shortened(value));
    sends.replaceAll(send -> new TraceStep.Send(send.to(), shortened(send.message())));
    return new TraceStep.Effect(
        changes, sends, thrown == null ? null : Throwables.summary(thrown), hash);
  }

  private Value shortened(Value value) {
    return longValues.shorten(value, describer.secrets::scrub);
  }
}
