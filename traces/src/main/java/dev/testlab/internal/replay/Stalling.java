package dev.testlab.internal.replay;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.search.Lasso;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.collections.impl.set.mutable.primitive.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a fair run that puts a response off for a very long time. A livelock that counts its
 * rounds has no cycle, or one that is far longer than any run near its trace.
 *
 * <p>The search is depth-first. It goes round the trace's loop where it can, and takes an event
 * that has waited too long before any other. Its budgets are counts.
 */
final class Stalling {
  private static final int MAX_STEPS = 20_000;
  private static final int LONG_WAIT_STEPS = 1_000;

  /** Added to twice the trace's length, to give how long an event may wait. */
  private static final int PATIENCE_STEPS = 20;

  /**
   * A run that has yet to be taken further.
   *
   * @param position the step of the trace to take next
   * @param owedFor for how many states a response has been owed
   * @param waits for how many steps each event that is bound to happen has waited
   */
  private record Place(Run<Move> run, int position, int owedFor, Map<Event, Integer> waits) {}

  private final Semantics semantics;
  private final Trace trace;
  private final LooseMatcher looseMatcher;
  private final Goal goal;
  private final int patience;

  /** The steps for which some run has put the response off, if that is very long; or else 0. */
  int stalledFor;

  Stalling(Semantics semantics, Trace trace, LooseMatcher looseMatcher) {
    this.semantics = semantics;
    this.trace = trace;
    this.looseMatcher = looseMatcher;
    this.goal = new Goal(semantics, trace.invariant());
    this.patience = 2 * trace.steps().size() + PATIENCE_STEPS;
  }

  /** Returns a counterexample if a run comes to repeat. */
  @Nullable Counterexample search(List<Move> starts) {
    Run<Move> first = new Run<>(semantics.initial(starts));
    Deque<Place> places = new ArrayDeque<>();
    places.push(
        new Place(first, 0, Lasso.isOwed(semantics, goal.property, first) ? 1 : 0, Map.of()));
    LongHashSet seen = new LongHashSet();
    for (int steps = 0; steps < MAX_STEPS && !places.isEmpty(); steps++) {
      semantics.handlers.requireTime();
      Place place = places.pop();
      int[] state = place.run().state;
      boolean isOwed = place.owedFor() > 0;
      boolean isNew = seen.add(Hashes.of(semantics.fingerprint(state, 0), isOwed ? 1 : 0));
      if (isOwed && (!isNew || semantics.isEnd(state, 0)) && goal.isMet(place.run())) {
        return new Counterexample(trace.invariant(), starts, place.run().steps());
      } else if (place.owedFor() > LONG_WAIT_STEPS + patience) {
        stalledFor = place.owedFor() - 1;
        return null;
      } else if (isNew && (isOwed || place.run().length < patience)) {
        List<Place> next = successors(place);
        Collections.reverse(next);
        next.forEach(places::push);
      }
    }
    return null;
  }

  /** The most promising comes first. */
  private List<Place> successors(Place place) {
    int[] state = place.run().state;
    List<Event> events = semantics.enabled.in(state);
    Map<Event, Integer> waits = new HashMap<>();
    for (Event event : events) {
      if (semantics.ends.isOwed(state, event)) {
        waits.put(event, place.waits().getOrDefault(event, 0) + 1);
      }
    }
    events.sort(
        Comparator.comparing((Event event) -> -waits.getOrDefault(event, 0))
            .thenComparing(Event.BY_CONTENT));
    boolean isOverdue = !events.isEmpty() && waits.getOrDefault(events.get(0), 0) > patience;
    List<Event> allowed = isOverdue ? events.subList(0, 1) : events;
    Map<Move, Integer> positions = recordedMoves(place, allowed);
    for (Event event : allowed) {
      semantics.moves(state, event).forEach(move -> positions.putIfAbsent(move, place.position()));
    }
    List<Place> next = new ArrayList<>();
    positions.forEach(
        (move, position) -> {
          if (move.thrown == null && semantics.canAfford(state, 0, move)) {
            next.add(after(place, move, position, waits));
          }
        });
    return next;
  }

  /**
   * Returns the moves for the next step of the trace that can happen, each with the position after
   * it.
   */
  private Map<Move, Integer> recordedMoves(Place place, List<Event> events) {
    Map<Move, Integer> positions = new LinkedHashMap<>();
    int length = trace.steps().size();
    for (int tried = 0, at = place.position(); tried < length && positions.isEmpty(); tried++) {
      TraceStep step = trace.steps().get(at);
      List<Event> fitting = looseMatcher.eventsFor(at, events);
      at = at + 1 < length ? at + 1 : Math.max(0, trace.loop());
      for (Event event : fitting) {
        Move move = looseMatcher.wayOf(step.cause(), semantics.step(place.run().state, 0, event));
        looseMatcher.noteTaken(step, move);
        positions.put(move, at);
      }
    }
    return positions;
  }

  private Place after(Place place, Move move, int position, Map<Event, Integer> waits) {
    Run<Move> run = semantics.then(place.run(), move);
    Map<Event, Integer> left = new HashMap<>(waits);
    left.remove(move.event);
    semantics.renewals.of(move).forEach(left::remove);
    Truth truth = semantics.properties.truth(goal.property, run.state, 0);
    boolean isOwed = truth != Truth.TRUE && (place.owedFor() > 0 || truth == Truth.TRIGGERED);
    return new Place(run, position, isOwed ? place.owedFor() + 1 : 0, left);
  }
}
