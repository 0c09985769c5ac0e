package dev.testlab.internal.live;

import dev.testlab.internal.search.InitialStates;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plans runs of the unreduced system that take moves which no earlier run has taken. It works on
 * the step table alone, which is far cheaper than running them. The states near the start are gone
 * through in full; if there are more, random runs reach the deep moves.
 */
final class Planner {
  private static final int MAX_RUN_LENGTH = 200;

  /** A random run is given up after this many moves that have been taken before. */
  private static final int PATIENCE = 30;

  private static final int MAX_FRUITLESS_RUNS = 50;

  /** The steps of more locals than this are estimated from a sample. */
  private static final int MAX_COUNTED_LOCALS = 100_000;

  private final Semantics semantics;
  private final InitialStates initial;
  private final Random random = new Random(0);
  private final Set<Move> planned = new HashSet<>();
  private final Set<Move> known = new HashSet<>();

  /** The states near the start that have a move which none before them has, the deepest first. */
  private final Deque<Place> near = new ArrayDeque<>();

  private int nextStart;
  private long statesLeft;
  private boolean hasSeenAll;
  private boolean isRandomsTurn;
  private int fruitlessRuns;

  private record Place(List<Move> starts, Run<Move> run) {}

  /** It looks at some multiple of {@code budget} states. */
  Planner(Semantics semantics, long budget) {
    this.semantics = semantics;
    this.initial = new InitialStates(semantics);
    this.statesLeft = 2 * budget;
    survey(budget / 2);
  }

  static List<Move> movesOf(Semantics semantics, int[] state) {
    List<Move> moves = semantics.moves(state, event -> true);
    moves.removeIf(move -> move.thrown != null);
    return moves;
  }

  private void survey(long maxStates) {
    Set<Long> visited = new HashSet<>();
    Set<Move> met = new HashSet<>();
    Deque<Place> queue = new ArrayDeque<>();
    for (int number = 0; number < Math.min(initial.count(), maxStates); number++) {
      queue.add(
          new Place(initial.starts(number), new Run<>(semantics.initial(initial.starts(number)))));
    }
    for (int expanded = 0; expanded < maxStates && !queue.isEmpty(); expanded++) {
      Place place = queue.remove();
      List<Move> moves = movesAt(place.run().state);
      if (met.addAll(moves)) {
        near.push(place);
      }
      for (Move move : moves) {
        int[] next = semantics.successor(place.run().state, move);
        if (visited.add(semantics.fingerprint(next, 0))) {
          queue.add(new Place(place.starts(), place.run().then(move, next)));
        }
      }
    }
    hasSeenAll = queue.isEmpty() && initial.count() <= maxStates;
  }

  private List<Move> movesAt(int[] state) {
    List<Move> moves = movesOf(semantics, state);
    for (Move move : moves) {
      known.add(semantics.step(move.from, move.event));
    }
    return moves;
  }

  /** Returns null when there is nothing more to find. */
  @Nullable PlannedRun next() {
    while (!near.isEmpty()
        || (!hasSeenAll && statesLeft > 0 && fruitlessRuns < MAX_FRUITLESS_RUNS)) {
      isRandomsTurn = !hasSeenAll && statesLeft > 0 && (near.isEmpty() || !isRandomsTurn);
      PlannedRun schedule = isRandomsTurn ? randomRun() : extend(near.element(), 0);
      if (schedule != null) {
        return schedule;
      } else if (!isRandomsTurn) {
        near.pop();
      }
    }
    // A start that no move follows, or that leads to the same state as another.
    while (nextStart < Math.min(initial.count(), MAX_RUN_LENGTH)) {
      List<Move> starts = initial.starts(nextStart++);
      if (planned.addAll(starts)) {
        return new PlannedRun(starts, List.of());
      }
    }
    return null;
  }

  private @Nullable PlannedRun randomRun() {
    List<Move> starts = initial.starts(random.nextInt(initial.count()));
    PlannedRun schedule = extend(new Place(starts, new Run<>(semantics.initial(starts))), PATIENCE);
    fruitlessRuns = schedule == null ? fruitlessRuns + 1 : 0;
    return schedule;
  }

  /** Goes on from a place, by new moves where it can, and ends after the last of those. */
  private @Nullable PlannedRun extend(Place place, int patience) {
    Run<Move> run = place.run();
    Run<Move> useful = null;
    for (int length = 0, idle = 0; length < MAX_RUN_LENGTH; length++) {
      statesLeft -= patience > 0 ? 1 : 0;
      List<Move> moves = movesAt(run.state);
      List<Move> fresh = new ArrayList<>(moves);
      fresh.removeIf(planned::contains);
      idle = fresh.isEmpty() ? idle + 1 : 0;
      if (moves.isEmpty() || idle > patience) {
        break;
      }
      List<Move> options = fresh.isEmpty() ? moves : fresh;
      Move move = options.get(random.nextInt(options.size()));
      run = semantics.then(run, move);
      useful = planned.add(move) ? run : useful;
    }
    if (useful == null) {
      return null;
    }
    planned.addAll(place.starts());
    return new PlannedRun(place.starts(), useful.steps());
  }

  /** Returns the first move of each step that was met. */
  Set<Move> knownSteps() {
    return known;
  }

  /** Counts the steps besides {@code steps} that the search found some state to take. */
  long countOtherSteps(Set<Move> steps) {
    long count = 0;
    int stride = 1 + semantics.parts.localCount() / MAX_COUNTED_LOCALS;
    for (int id = 0; !hasSeenAll && id < semantics.parts.localCount(); id += stride) {
      for (Move first : semantics.parts.local(id).knownSteps()) {
        count += first.isTallied ? stride : 0;
      }
    }
    return hasSeenAll
        ? 0
        : Math.max(0, count - steps.stream().filter(first -> first.isTallied).count());
  }
}
