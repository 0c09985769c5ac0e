package dev.testlab.internal.shrink;

import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Goal;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows a list of steps that has been tampered with, as far as they can still happen, in search
 * of one violation.
 */
final class Follower {
  /** Where a step has several outcomes, this many runs are followed side by side. */
  private static final int MAX_RUNS = 64;

  private static final int ORDINARY_STATE_LENGTH = 64;

  /** How closely to keep to the steps. */
  enum Mode {
    /** Each step goes the way that it went, as nearly as it can. */
    PINNED,
    /**
     * The same, but a message whose content has changed is known by the step that sent it, or else
     * by its kind and route.
     */
    LOOKALIKE,
    /** Each step goes every way that uses no other fault than it did. */
    EVERY_OUTCOME
  }

  final Semantics semantics;
  final Goal goal;
  final StepKinds kinds;

  /**
   * With a step of another kind the run could become another bug, which would then hide this one.
   */
  private final Set<String> allowedKinds;

  /** The steps tried, with those counted several times that take long. */
  long work;

  /** For {@link Mode#LOOKALIKE}: what was sent this time in the place of each recorded message. */
  private final Map<Event, Event> standIns = new HashMap<>();

  Follower(Semantics semantics, Counterexample original) {
    this.semantics = semantics;
    this.goal = Goal.of(semantics, original);
    this.kinds = new StepKinds(semantics);
    this.allowedKinds = kinds.withinReachOf(original);
  }

  /** Returns the run up to the violation, or null if there is none within {@code maxSteps}. */
  @Nullable List<Move> follow(List<Move> starts, List<Move> steps, Mode mode, int maxSteps) {
    standIns.clear();
    List<Run<Move>> runs = List.of(new Run<>(semantics.initial(starts)));
    for (int i = 0; !runs.isEmpty(); i++) {
      for (Run<Move> run : runs) {
        if (goal.isMet(run)) {
          List<Move> taken = run.steps();
          return taken.size() <= maxSteps ? taken : null;
        }
      }
      if (i == steps.size()) {
        return goal.needsAnEnd() || goal.isLiveness() ? finish(runs.get(0), maxSteps) : null;
      }
      runs = take(runs, steps.get(i), mode);
    }
    return null;
  }

  /** A step left out leaves things pending, and a run has to end before it can end badly. */
  private @Nullable List<Move> finish(Run<Move> from, int maxSteps) {
    Run<Move> run = from;
    for (int length = from.length; length < maxSteps && !goal.isMet(run); length++) {
      Move move = semantics.ends.firstProgress(run.state, event -> true);
      if (move == null || !goal.allows(move) || !allowedKinds.containsAll(kinds.of(move))) {
        return null;
      }
      count(run);
      run = semantics.then(run, move);
    }
    return goal.isMet(run) ? run.steps() : null;
  }

  private List<Run<Move>> take(List<Run<Move>> runs, Move like, Mode mode) {
    Map<Long, Run<Move>> next = new LinkedHashMap<>();
    for (Run<Move> run : runs) {
      count(run);
      Event event = eventFor(run.state, like.event, mode);
      List<Move> ways = event == null ? List.of() : ways(run.state, event, like, mode);
      if (ways.isEmpty()) {
        next.putIfAbsent(key(run, mode), run);
      }
      for (Move move : ways) {
        Run<Move> longer = semantics.then(run, move);
        if (move.thrown != null) {
          return List.of(longer);
        }
        if (mode == Mode.LOOKALIKE) {
          pairSends(like, move);
        }
        if (next.size() < MAX_RUNS || move == like) {
          next.putIfAbsent(key(longer, mode), longer);
        }
      }
    }
    return List.copyOf(next.values());
  }

  /** A step copies its state, and for a liveness property looks back over the run. */
  private void count(Run<Move> run) {
    semantics.handlers.requireTime();
    work +=
        1
            + Math.max(0, run.state.length - ORDINARY_STATE_LENGTH) / 8
            + (goal.isLiveness() ? run.length / 32 : 0);
  }

  private long key(Run<Move> run, Mode mode) {
    return mode == Mode.EVERY_OUTCOME ? semantics.fingerprint(run.state, 0) : 0;
  }

  private void pairSends(Move recorded, Move taken) {
    for (Event sent : semantics.parts.events(recorded.sends)) {
      List<Event> now = semantics.parts.events(taken.sends);
      standIns.put(
          sent, now.contains(sent) ? sent : Objects.requireNonNullElse(lookalike(sent, now), sent));
    }
  }

  private @Nullable Event eventFor(int[] state, Event recorded, Mode mode) {
    Event wanted = standIns.getOrDefault(recorded, recorded);
    if (semantics.enabled.has(state, wanted)) {
      return wanted;
    }
    return mode == Mode.LOOKALIKE ? lookalike(wanted, semantics.enabled.in(state)) : null;
  }

  private @Nullable Event lookalike(Event wanted, List<Event> offered) {
    Event best = null;
    for (Event event : offered) {
      if (event.receiver == wanted.receiver
          && event.sender == wanted.sender
          && kinds.areAlike(event, wanted)
          && (best == null || Event.BY_CONTENT.compare(event, best) < 0)) {
        best = event;
      }
    }
    return best;
  }

  private List<Move> ways(int[] state, Event event, Move like, Mode mode) {
    List<Move> ways = new ArrayList<>();
    Move pinned = null;
    int ordinal = mode == Mode.EVERY_OUTCOME ? -1 : ordinalOf(like);
    for (Move move = semantics.step(state, 0, event);
        move != null;
        move = move.sibling, ordinal--) {
      boolean isAlike =
          (move.fault == like.fault || move.fault == Move.Fault.NONE)
              && move.interruptions <= like.interruptions;
      if (isAlike && semantics.canAfford(state, 0, move) && goal.allows(move)) {
        ways.add(move);
        if (move.fault == like.fault
            && move.interruptions == like.interruptions
            && (pinned == null || ordinal == 0)) {
          pinned = move;
        }
      }
    }
    return mode == Mode.EVERY_OUTCOME || ways.isEmpty()
        ? ways
        : List.of(pinned != null ? pinned : ways.get(0));
  }

  /** Returns the place of a move in its step. Lower ones have fewer faults and earlier choices. */
  int ordinalOf(Move move) {
    int ordinal = 0;
    for (Move other = semantics.step(move.from, move.event);
        other != null && other != move;
        other = other.sibling) {
      ordinal++;
    }
    return ordinal;
  }
}
