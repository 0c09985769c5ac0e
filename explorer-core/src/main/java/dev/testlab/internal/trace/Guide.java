package dev.testlab.internal.trace;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.semantics.Chooser;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Narrator;
import dev.testlab.internal.semantics.Outcome;
import dev.testlab.internal.semantics.RestartPoint;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads a recorded step loosely, for a model that has changed since. */
final class Guide {
  private final Semantics semantics;
  private final StepTable table;
  private final Narrator narrator;
  private final Map<Event, Value> values = new HashMap<>();
  private final Map<List<Object>, Move> recordedWays = new HashMap<>();

  Guide(Semantics semantics) {
    this.semantics = semantics;
    this.table = semantics.table;
    this.narrator = new Narrator(table);
  }

  /**
   * Returns the events that fit a recorded step, or else those that are of its type and on its
   * route.
   */
  List<Event> eventsFor(TraceStep.Cause cause, List<Event> enabled) {
    List<Event> fitting = new ArrayList<>();
    List<Event> ofItsType = new ArrayList<>();
    Value recorded = cause.message();
    for (Event event : enabled) {
      if (!cause.isOnRouteOf(event, table)) {
        continue;
      }
      if (recorded == null
          || Likeness.fits(recorded, values.computeIfAbsent(event, narrator::value))) {
        fitting.add(event);
      } else if (Likeness.isSameType(recorded, values.computeIfAbsent(event, narrator::value))) {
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
      if (move.fault == Move.Fault.DROP
          ? hasFault
          : move.has(outcome) && (hasFault || move.fault == Move.Fault.NONE)) {
        way = move;
      }
    }
    return way;
  }

  private Chooser chooser(TraceStep.Cause cause) {
    Iterator<Value> choices = cause.choices().iterator();
    return new Chooser() {
      @Override
      public int choose(List<?> options) {
        Value wanted = choices.hasNext() ? choices.next() : Secrets.HIDDEN;
        return IntStream.range(0, options.size())
            .filter(index -> Likeness.fits(wanted, narrator.valueOf(options.get(index))))
            .findFirst()
            .orElse(0);
      }

      @Override
      public boolean restartsAt(RestartPoint point) {
        return point.equals(cause.restart());
      }
    };
  }
}
