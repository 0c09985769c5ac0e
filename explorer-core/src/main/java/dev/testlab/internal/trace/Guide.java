package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.semantics.Chooser;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.Outcome;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a recorded step loosely, for a model that has changed since. */
final class Guide {
  private final Semantics semantics;
  private final StepTable table;
  private final Narrator narrator;
  private final Trace trace;
  private final Map<Event, Fit> fits = new HashMap<>();
  private final Map<List<Object>, Move> recordedWays = new HashMap<>();

  /**
   * How an event stands to the trace.
   *
   * @param steps those that it fits
   * @param ofItsType those of its type and route
   */
  private record Fit(BitSet steps, BitSet ofItsType, boolean wasLeftOut) {}

  Guide(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.table = semantics.table;
    this.narrator = new Narrator(table);
  }

  /** Tells whether the recorded run could have taken {@code event}, and did not. */
  boolean wasLeftOut(Event event) {
    return fits.computeIfAbsent(event, this::study).wasLeftOut();
  }

  private Fit study(Event event) {
    BitSet steps = new BitSet();
    BitSet ofItsType = new BitSet();
    Value value =
        Action.of(event.kind, Move.Fault.NONE).hasMessage()
            ? narrator.value(event)
            : Secrets.HIDDEN;
    for (int i = 0; i < trace.steps().size(); i++) {
      TraceStep.Cause cause = trace.steps().get(i).cause();
      Value recorded = cause.message();
      if (cause.isOnRouteOf(event, table)) {
        steps.set(i, recorded == null || Likeness.fits(recorded, value));
        ofItsType.set(i, recorded != null && Likeness.isSameType(recorded, value));
      }
    }
    return new Fit(
        steps, ofItsType, steps.isEmpty() && (event.kind.isFault() || wasPending(event, value)));
  }

  private boolean wasPending(Event event, Value value) {
    String receiver = table.nameOf(event.receiver);
    return Stream.concat(trace.start().stream(), trace.steps().stream())
        .filter(step -> step.cause().node().equals(table.nameOf(event.sender)))
        .flatMap(
            step ->
                event.kind == Event.Kind.TIMER
                    ? step
                        .effect()
                        .changes()
                        .getOrDefault(Narrator.TIMERS, Secrets.HIDDEN)
                        .parts()
                        .stream()
                    : step.effect().sends().stream()
                        .filter(send -> send.to().equals(receiver))
                        .map(TraceStep.Send::message))
        .anyMatch(recorded -> Likeness.fits(recorded, value));
  }

  /**
   * Returns the events that fit a recorded step, or else those that are of its type and on its
   * route.
   */
  List<Event> eventsFor(int step, List<Event> enabled) {
    List<Event> fitting = new ArrayList<>();
    List<Event> ofItsType = new ArrayList<>();
    for (Event event : enabled) {
      Fit fit = fits.computeIfAbsent(event, this::study);
      if (fit.steps().get(step)) {
        fitting.add(event);
      } else if (fit.ofItsType().get(step)) {
        ofItsType.add(event);
      }
    }
    List<Event> events = fitting.isEmpty() ? ofItsType : fitting;
    events.sort(Event.BY_CONTENT);
    return events;
  }

  /**
   * Returns the move of a step that makes the recorded choices and has the recorded faults, where
   * it can.
   */
  Move wayOf(TraceStep.Cause cause, Move first) {
    return first.sibling == null
        ? first
        : recordedWays.computeIfAbsent(List.of(cause, first), unused -> retake(cause, first));
  }

  private Move retake(TraceStep.Cause cause, Move first) {
    Outcome outcome = semantics.handlers.run(first.from, first.event, chooser(cause)).outcome();
    Move way = first;
    for (Move move = first; move != null; move = move.sibling) {
      boolean hasFault = move.fault == cause.action().fault();
      if (move.fault.loses()
          ? hasFault
          : move.has(outcome) && (hasFault || move.fault == Move.Fault.NONE)) {
        way = move;
      }
    }
    return way;
  }

  private Chooser chooser(TraceStep.Cause cause) {
    return new RecordedChoices(cause, narrator, Likeness::fits) {
      @Override
      int among(int count) {
        return 0;
      }

      @Override
      void miss(@Nullable Value wanted) {}
    };
  }
}
