package dev.testlab.internal.replay;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.table.Chooser;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.OpenChoice;
import dev.testlab.internal.table.Outcome;
import dev.testlab.internal.trace.Likeness;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a recorded step loosely, for a model that has changed since. */
public final class LooseMatcher {
  private final Semantics semantics;
  private final StepDescriber describer;
  private final Trace trace;
  private final Map<Event, Fit> fits = new HashMap<>();
  private final Map<List<Object>, Move> recordedWays = new HashMap<>();

  /** For an event that a step made in the place of recorded ones, the values of those. */
  private final Map<Event, Set<Value>> standIns = new HashMap<>();

  private final Set<List<Object>> paired = new HashSet<>();
  private final Set<Choice> missedChoices = new LinkedHashSet<>();
  private final Set<Choice> offeredChoices = new HashSet<>();

  /** An option that a node took in the trace. */
  record Choice(String node, Value option) {}

  /**
   * How an event stands to the trace.
   *
   * @param steps those that it fits
   * @param ofItsType those of its type and route
   */
  private record Fit(BitSet steps, BitSet ofItsType, boolean wasLeftOut) {}

  public LooseMatcher(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.describer = semantics.describer();
  }

  /** Tells whether the recorded run could have taken {@code event}, and did not. */
  boolean wasLeftOut(Event event) {
    return fits.computeIfAbsent(event, this::study).wasLeftOut()
        || (isStandIn(event)
            && trace.steps().stream().noneMatch(step -> standsIn(event, step.cause())));
  }

  /** Tells whether the trace has never heard of {@code event}. */
  boolean isNew(Event event) {
    Fit fit = fits.computeIfAbsent(event, this::study);
    return fit.steps().isEmpty() && !fit.wasLeftOut() && !isStandIn(event);
  }

  private boolean isStandIn(Event event) {
    return !standIns.getOrDefault(event, Set.of()).isEmpty();
  }

  private Fit study(Event event) {
    BitSet steps = new BitSet();
    BitSet ofItsType = new BitSet();
    Value value =
        Action.of(event.kind, Move.Fault.NONE).hasMessage()
            ? describer.value(event)
            : Secrets.HIDDEN;
    for (int i = 0; i < trace.steps().size(); i++) {
      TraceStep.Cause cause = trace.steps().get(i).cause();
      Value recorded = cause.message();
      if (cause.isOnRouteOf(event, semantics)) {
        steps.set(i, recorded == null || Likeness.fits(recorded, value));
        ofItsType.set(i, recorded != null && Likeness.isSameType(recorded, value));
      }
    }
    return new Fit(
        steps, ofItsType, steps.isEmpty() && (event.kind.isFault() || wasPending(event, value)));
  }

  private boolean wasPending(Event event, Value value) {
    String receiver = semantics.definition.nameOf(event.receiver);
    return Stream.concat(trace.start().stream(), trace.steps().stream())
        .filter(step -> step.cause().node().equals(semantics.definition.nameOf(event.sender)))
        .flatMap(
            step ->
                event.kind == Event.Kind.TIMER
                    ? step
                        .effect()
                        .changes()
                        .getOrDefault(StepDescriber.TIMERS, Secrets.HIDDEN)
                        .parts()
                        .stream()
                    : step.effect().sends().stream()
                        .filter(send -> send.to().equals(receiver))
                        .map(TraceStep.Send::message))
        .anyMatch(recorded -> Likeness.fits(recorded, value));
  }

  /**
   * Notes that {@code move} was taken for a recorded step. What it sends or arms in the place of a
   * recorded message stands in for that from now on, so a trace outlives new names and values.
   */
  void noteTaken(TraceStep step, Move move) {
    if (!paired.add(List.of(step, move))) {
      return;
    }
    List<Event> sent = semantics.parts.events(move.sends);
    step.effect().sends().stream()
        .collect(groupingBy(TraceStep.Send::to, mapping(TraceStep.Send::message, toList())))
        .forEach(
            (to, recorded) ->
                pair(
                    recorded,
                    sent.stream()
                        .filter(event -> semantics.definition.nameOf(event.receiver).equals(to))
                        .toList()));
    pair(
        step.effect().changes().getOrDefault(StepDescriber.TIMERS, Secrets.HIDDEN).parts(),
        move.next.armedTimers());
  }

  private void pair(List<Value> recorded, List<Event> made) {
    Set<Value> gone = new HashSet<>(recorded);
    List<Event> fresh = new ArrayList<>();
    for (Event event : recorded.isEmpty() ? List.<Event>of() : made) {
      Value value = describer.value(event);
      List<Value> fitting = recorded.stream().filter(one -> Likeness.fits(one, value)).toList();
      fitting.forEach(gone::remove);
      if (fitting.isEmpty()) {
        fresh.add(event);
      }
    }
    fresh.forEach(event -> standIns.computeIfAbsent(event, unused -> new HashSet<>()).addAll(gone));
  }

  /** Returns a recorded option that a handler has not offered where it chose, nor anywhere else. */
  Optional<Choice> lostChoice() {
    return missedChoices.stream().filter(choice -> !offeredChoices.contains(choice)).findFirst();
  }

  /**
   * Returns the events that fit a recorded step or stand in for its message; or else those that are
   * of its type and on its route.
   */
  public List<Event> eventsFor(int step, List<Event> enabled) {
    TraceStep.Cause cause = trace.steps().get(step).cause();
    List<Event> fitting = new ArrayList<>();
    List<Event> ofItsType = new ArrayList<>();
    for (Event event : enabled) {
      Fit fit = fits.computeIfAbsent(event, this::study);
      if (fit.steps().get(step) || standsIn(event, cause)) {
        fitting.add(event);
      } else if (fit.ofItsType().get(step)) {
        ofItsType.add(event);
      }
    }
    List<Event> events = fitting.isEmpty() ? ofItsType : fitting;
    events.sort(Event.BY_CONTENT);
    return events;
  }

  private boolean standsIn(Event event, TraceStep.Cause cause) {
    Set<Value> values = standIns.get(event);
    return values != null
        && values.contains(cause.message())
        && cause.isOnRouteOf(event, semantics);
  }

  /**
   * Returns the move of a step that makes the recorded choices and has the recorded faults, where
   * it can.
   */
  public Move wayOf(TraceStep.Cause cause, Move first) {
    return first.sibling == null && cause.choices().isEmpty()
        ? first
        : recordedWays.computeIfAbsent(List.of(cause, first), unused -> retake(cause, first));
  }

  private Move retake(TraceStep.Cause cause, Move first) {
    Outcome outcome = semantics.handlers.run(first.from, first.event, chooser(cause)).outcome();
    Move way = first;
    for (Move move : first.andSiblings()) {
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
    return new RecordedChoices(cause, describer, Likeness::fits) {
      @Override
      int among(int count) {
        return 0;
      }

      @Override
      public int choose(List<?> options) {
        List<Value> offered =
            options instanceof OpenChoice
                ? List.of()
                : options.stream().map(describer::valueOf).toList();
        for (Value option : cause.choices()) {
          if (offered.stream().anyMatch(value -> Likeness.fits(option, value))) {
            offeredChoices.add(new Choice(cause.node(), option));
          }
        }
        return super.choose(options);
      }

      @Override
      void miss(@Nullable Value wanted) {
        if (wanted != null) {
          missedChoices.add(new Choice(cause.node(), wanted));
        }
      }
    };
  }
}
