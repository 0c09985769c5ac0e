package dev.testlab.internal.space;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import dev.testlab.internal.table.Schedule;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Searches on from the end of a run that {@code limitTimers} cut, without the limit and with no new
 * fault, to learn whether a property that is unmet there can still come to hold.
 *
 * <p>A liveness property comes to hold in any state where it is true. An {@code atEnd} must be true
 * where no message is pending; timers may be, since a heartbeat never lets a run end.
 */
public final class PastLimit {
  private static final int MAX_STATES = 10_000;

  /** Each state of an opaque node is rebuilt from its whole past. */
  private static final int MAX_OPAQUE_STATES = 1_000;

  /** The states of a walk, which finds most ways on, and of the searches that must be quick. */
  private static final int FEW_STATES = 100;

  /** After this many, a model is plainly endless, and only a near answer is worth looking for. */
  private static final int MAX_FULL_FAILURES = 8;

  private static final int MAX_ANSWERS = 1 << 16;

  private final Semantics semantics;

  /** By a hash of property and state: a shrinker or a seeded search meets one end many times. */
  private final Map<Long, Boolean> answers = new HashMap<>();

  /** By property: how many searches ran out of states. */
  private final int[] failures;

  PastLimit(Semantics semantics) {
    this.semantics = semantics;
    this.failures = new int[semantics.definition.properties().size()];
  }

  /** Returns how many states are searched from one end. */
  public static int maxStates(Definition definition) {
    return definition.hasOpaqueNodes() ? MAX_OPAQUE_STATES : MAX_STATES;
  }

  /** Returns true only if that is certain. Notes in the tally if neither answer is. */
  boolean staysUnmet(int property, int[] end) {
    long key = Hashes.of(semantics.fingerprint(end, 0), property);
    Boolean answer = answers.get(key);
    if (answer == null) {
      int[] start = lifted(end);
      // Where an assumption cut this search, neither answer would be known.
      answer =
          semantics.assumptions.without(
              () -> !isMetOnAWalk(property, start) && isNeverMet(property, start));
      if (answers.size() == MAX_ANSWERS) {
        answers.clear();
      }
      answers.put(key, answer);
    }
    return answer;
  }

  private int[] lifted(int[] end) {
    int[] state = end.clone();
    for (int node = 0; node < semantics.layout.nodes; node++) {
      if (!semantics.definition.world().isHidden(node)) {
        state[Layout.LOCALS + node] = lifted(semantics.table.local(end[Layout.LOCALS + node])).id();
      }
    }
    return state;
  }

  private Local lifted(Local local) {
    Schedule schedule = local.extras.schedule;
    Extras extras = local.extras.copy();
    extras.firings = Extras.NONE.firings;
    extras.schedule = new Schedule(schedule.delays(), List.of(), true);
    Event[] timers =
        Stream.concat(Arrays.stream(local.timers), schedule.held().stream())
            .sorted(Event.BY_CONTENT)
            .toArray(Event[]::new);
    return semantics.table.with(local, timers, extras);
  }

  /** Tries one short run, which delivers messages before it fires timers. */
  private boolean isMetOnAWalk(int property, int[] start) {
    int[] state = start;
    for (int step = 0; step < FEW_STATES; step++) {
      if (isMet(property, state)) {
        return true;
      }
      List<Move> moves = moves(state);
      if (moves.isEmpty()) {
        return false;
      } else if (moves.stream().anyMatch(move -> move.event.kind == Event.Kind.MESSAGE)) {
        moves.removeIf(move -> move.event.kind != Event.Kind.MESSAGE);
      }
      long roll = Hashes.of(semantics.fingerprint(state, 0), step);
      state = semantics.successor(state, moves.get(Math.floorMod(roll, moves.size())));
    }
    return false;
  }

  private boolean isNeverMet(int property, int[] start) {
    int budget =
        failures[property] < MAX_FULL_FAILURES ? maxStates(semantics.definition) : FEW_STATES;
    RunQueue queue = new RunQueue(semantics, new Run<>(start));
    for (Run<Move> run; (run = queue.poll()) != null; ) {
      if (isMet(property, run.state)) {
        return false;
      } else if (queue.states() > budget) {
        failures[property]++;
        boolean isRuledOut = Superset.rulesOut(semantics, property, start, budget);
        if (!isRuledOut) {
          semantics.tally.noteUndecided(semantics.definition.properties().get(property));
        }
        return isRuledOut;
      }
      expand(run, queue);
    }
    return true;
  }

  private boolean isMet(int property, int[] state) {
    if (semantics.properties.truth(property, state, 0) != Truth.TRUE) {
      return false;
    } else if (semantics.definition.kindOf(property) != PropertySpec.Kind.AT_END) {
      return true;
    } else if (semantics.ends.hasPendingMessage(state, 0)) {
      return false;
    }
    return !canOnlyEndBadly(property, state);
  }

  /**
   * Tells whether an {@code atEnd} is true only in passing: few states follow, and it fails at each
   * end among them.
   */
  private boolean canOnlyEndBadly(int property, int[] start) {
    RunQueue queue = new RunQueue(semantics, new Run<>(start));
    boolean hasEnd = false;
    for (Run<Move> run; (run = queue.poll()) != null; ) {
      boolean isEnd = semantics.isEnd(run.state, 0);
      if (queue.states() > FEW_STATES
          || (isEnd && semantics.properties.truth(property, run.state, 0) == Truth.TRUE)) {
        return false;
      }
      hasEnd |= isEnd;
      expand(run, queue);
    }
    return hasEnd;
  }

  private void expand(Run<Move> run, RunQueue queue) {
    moves(run.state).forEach(move -> queue.add(semantics.then(run, move)));
  }

  private List<Move> moves(int[] state) {
    List<Move> moves = semantics.moves(state, event -> semantics.ends.isOwed(state, event));
    moves.removeIf(
        move -> move.hasFault() || move.thrown != null || semantics.changesNothing(state, 0, move));
    return moves;
  }
}
