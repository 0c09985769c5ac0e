package dev.testlab.internal.trace;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.semantics.Event;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a trace's violation among the runs that are like the trace, nearest first.
 *
 * <p>Taking the trace's next step is free, and so is passing over one that cannot happen. Each
 * other step, other outcome, or step passed over needlessly is one change. After the trace's end a
 * run may go on a little, in one fixed way. The budget counts steps and events go in the order of
 * their content, so the answer is the same on every machine.
 */
final class Neighbourhood {
  private static final int BASE_STEPS = 4_000;
  private static final int STEPS_PER_TRACE_STEP = 800;
  private static final int MAX_STEPS = 250_000;

  /** How far a run goes on for free after the trace, beyond the trace's own length. */
  private static final int TAIL_STEPS = 20;

  /** A run, and the number of the trace's steps that it has taken or passed over. */
  private record Place(Run<Move> run, int position, List<Move> starts) {}

  private final Semantics semantics;
  private final Trace trace;
  private final Goal goal;
  private final Guide guide;
  private final int budget;
  private final Set<Long> seen = new HashSet<>();

  /** The runs with as many changes as the search has come to, and those with one more. */
  private final Deque<Place> near = new ArrayDeque<>();

  private final Deque<Place> further = new ArrayDeque<>();

  /**
   * The places that have yet to be left by a change: those of the last round, and those of this
   * one.
   */
  private final Deque<Place> forks = new ArrayDeque<>();

  private final Deque<Place> laterForks = new ArrayDeque<>();

  /** The steps of the trace that some run could take. */
  final BitSet matched = new BitSet();

  /** Every run with up to this many changes has been searched; -1 if not even the trace's own. */
  int changes = -1;

  int steps;
  boolean reachedAnEnd;

  Neighbourhood(Semantics semantics, Trace trace) {
    this.semantics = semantics;
    this.trace = trace;
    this.goal = new Goal(semantics, trace.invariant());
    this.guide = new Guide(semantics);
    this.budget =
        (int) Math.min(MAX_STEPS, BASE_STEPS + (long) STEPS_PER_TRACE_STEP * trace.steps().size());
  }

  /** Tells whether the search ran out of runs before it ran out of budget. */
  boolean isExhausted() {
    return near.isEmpty() && further.isEmpty() && forks.isEmpty() && laterForks.isEmpty();
  }

  /** The model's {@code onStart}s, taken as recorded, must not throw. */
  @Nullable Counterexample search() {
    addStarts();
    while (!isExhausted() && steps < budget) {
      Place place = near.poll();
      if (place == null) {
        widen();
      } else if (goal.isMet(place.run())) {
        return new Counterexample(trace.invariant(), place.starts(), place.run().steps());
      } else if (seen.add(
          Hashes.of(
              semantics.fingerprint(place.run().state, 0),
              Math.min(place.position(), trace.steps().size())))) {
        expand(place);
      }
    }
    return null;
  }

  private void widen() {
    Place fork = forks.poll();
    if (fork != null) {
      semantics.moves(fork.run().state).forEach(move -> add(near, fork, move, fork.position()));
      return;
    }
    changes++;
    near.addAll(further);
    further.clear();
    forks.addAll(laterForks);
    laterForks.clear();
  }

  private void addStarts() {
    List<Move> recorded = new ArrayList<>();
    for (TraceStep start : trace.startOfEach(semantics.table.definition)) {
      recorded.add(guide.wayOf(start.cause(), semantics.starts(recorded.size()).get(0)));
    }
    for (int node = 0; node < recorded.size(); node++) {
      for (Move start : semantics.starts(node)) {
        List<Move> starts = new ArrayList<>(recorded);
        starts.set(node, start);
        if (starts.stream().allMatch(move -> move.thrown == null)) {
          (starts.equals(recorded) ? near : further)
              .add(new Place(new Run<>(semantics.initial(starts)), 0, starts));
        }
      }
    }
  }

  private void expand(Place place) {
    int[] state = place.run().state;
    int position = place.position();
    int length = trace.steps().size();
    reachedAnEnd = reachedAnEnd || (goal.needsAnEnd() && semantics.isEnd(state, 0));
    laterForks.add(place);
    if (position < length) {
      follow(place);
    } else if (position < 2 * length + TAIL_STEPS) {
      Move onward = semantics.firstProgress(state);
      if (onward != null) {
        add(near, place, onward, position + 1);
      }
    }
  }

  private void follow(Place place) {
    int[] state = place.run().state;
    TraceStep.Cause cause = trace.steps().get(place.position()).cause();
    boolean isTaken = false;
    for (Event event : guide.eventsFor(cause, semantics.enabled(state))) {
      Move first = semantics.step(state, 0, event);
      Move recorded = guide.wayOf(cause, first);
      for (Move move = first; move != null; move = move.sibling) {
        if (semantics.canAfford(state, 0, move) && goal.allows(move)) {
          add(move == recorded ? near : further, place, move, place.position() + 1);
          matched.set(place.position());
          isTaken |= move == recorded;
        }
      }
    }
    (isTaken ? further : near).add(new Place(place.run(), place.position() + 1, place.starts()));
  }

  private void add(Deque<Place> queue, Place place, Move move, int position) {
    if (goal.allows(move)) {
      steps++;
      Run<Move> longer = place.run().then(move, semantics.successor(place.run().state, move));
      queue.add(new Place(longer, position, place.starts()));
    }
  }
}
