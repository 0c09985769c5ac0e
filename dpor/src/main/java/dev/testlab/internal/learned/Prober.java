package dev.testlab.internal.learned;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.symmetry.StepSymmetry;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks what handlers would do on pairs of local and event that may never really occur. Whatever
 * goes wrong there means only "not idle, and commutes with nothing". One thread uses an instance at
 * a time.
 */
final class Prober {
  /**
   * The outcomes of an idle step, of a timer that cannot fire, and of the crash of a node that is
   * down.
   */
  private static final Move[] IDLE = {};

  private final Semantics semantics;
  private final Tuning tuning;
  private final Failures failures;
  private final Control control;
  private final @Nullable StepSymmetry symmetry;

  /** The steps that could not be run, and the nodes where one hung. Threads share it. */
  record Failures(Set<Step> steps, Set<Integer> nodes) {}

  record Step(Local from, Event event) {}

  /** Where two steps in a row end. */
  private static final class Ending {
    final Local local;
    final int[] sends;
    final int restarts;

    Ending(Local local, int[] sends, int restarts) {
      this.local = local;
      this.sends = sends;
      this.restarts = restarts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Ending that
          && local == that.local
          && restarts == that.restarts
          && Arrays.equals(sends, that.sends);
    }

    @Override
    public int hashCode() {
      return 31 * local.id() + Arrays.hashCode(sends);
    }
  }

  Prober(
      Semantics semantics,
      Tuning tuning,
      Failures failures,
      @Nullable StepSymmetry symmetry,
      Control control) {
    this.control = control;
    this.symmetry = symmetry;
    this.semantics = semantics;
    this.tuning = tuning;
    this.failures = failures;
  }

  Semantics semantics() {
    return semantics;
  }

  Control control() {
    return control;
  }

  /** For a loop that may go on for long on steps that are known. */
  void pause() {
    semantics.handlers.requireTime();
    control.offerTurn();
  }

  boolean isIdle(Local local, Event event) {
    return outcomes(local, event) == IDLE;
  }

  /**
   * Returns the moves of a step without the network's faults: none if it is idle, null if it may
   * fail or reports an operation.
   */
  Move @Nullable [] outcomes(Local local, Event event) {
    if (event.kind.isArmed()
        ? !local.canFire(event)
        : event.kind == Event.Kind.CRASH && local.isDown()) {
      return IDLE;
    }
    Move first = step(local, event);
    // A representative stands for its mirror images, so it must not be ruled out where one of them
    // differs.
    if (first == null
        || (symmetry != null
            && tuning.keeps(Condition.ANALYSIS_TRUSTS_ONLY_SYMMETRIC_STEPS)
            && !symmetry.isSymmetric(first, semantics, this::step))) {
      return null;
    }
    if (first.idle) {
      return IDLE;
    }
    int count = 0;
    for (Move move = first; move != null && move.fault == Move.Fault.NONE; move = move.sibling) {
      if (move.thrown != null) {
        return tuning.keeps(Condition.THROWING_COMMUTES_WITH_NOTHING) ? null : IDLE;
      }
      if (move.unusual && tuning.keeps(Condition.REPORTS_COMMUTE_WITH_NOTHING)) {
        return null;
      }
      count++;
    }
    Move[] moves = new Move[count];
    moves[0] = first;
    for (int i = 1; i < count; i++) {
      moves[i] = requireNonNull(moves[i - 1].sibling);
    }
    return moves;
  }

  /**
   * Returns each change of local that {@code move} stands for, as a pair: its own, and its mirror
   * images.
   */
  List<List<Local>> changes(Move move) {
    List<Local> own = List.of(move.from, move.next);
    return symmetry == null || !tuning.keeps(Condition.KEY_IS_INVISIBLE_IN_EVERY_MIRROR)
        ? List.of(own)
        : symmetry.orbit(own);
  }

  /** Returns the first move of a step, or null if it cannot be run. */
  @Nullable Move step(Local local, Event event) {
    if (!failures.nodes().isEmpty() && failures.nodes().contains(local.node)) {
      return null;
    }
    // Asked first, so that the answer stays the same when a search later runs the step for real.
    if (!failures.steps().isEmpty() && failures.steps().contains(new Step(local, event))) {
      return null;
    }
    Move known = local.known(event);
    if (known != null) {
      return known;
    }
    control.learned.increment();
    control.offerTurn();
    try {
      return semantics.speculate(local, event);
    } catch (ModelError | OutOfMemoryError e) {
      failures.steps().add(new Step(local, event));
      return null;
    }
  }

  /** Tells whether both orders end alike, and neither event changes whether the other is idle. */
  boolean commute(Local local, Event a, Event b) {
    Move[] ofA = outcomes(local, a);
    Move[] ofB = outcomes(local, b);
    if (ofA == null || ofB == null) {
      return false;
    }
    if ((ofA == IDLE || ofB == IDLE) && tuning.keeps(Condition.COMMUTING_KEEPS_IDLENESS)) {
      return staysIdle(a, ofB) && staysIdle(b, ofA);
    }
    List<Ending> oneWay = endings(local, ofA, b);
    List<Ending> otherWay = oneWay == null ? null : endings(local, ofB, a);
    if (oneWay == null || otherWay == null) {
      return false;
    }
    if (!tuning.keeps(Condition.COMMUTING_COMPARES_EVERY_OUTCOME)) {
      return oneWay.get(0).equals(otherWay.get(0));
    }
    return oneWay.equals(otherWay)
        || (oneWay.size() + otherWay.size() > 2
            && new HashSet<>(oneWay).equals(new HashSet<>(otherWay)));
  }

  private boolean staysIdle(Event event, Move[] after) {
    for (Move move : after) {
      if (!isIdle(move.next, event)) {
        return false;
      }
    }
    return true;
  }

  /** Returns null if {@code second} may fail, or has become idle. */
  private @Nullable List<Ending> endings(Local local, Move[] firsts, Event second) {
    List<Ending> endings = new ArrayList<>(2);
    for (Move first : firsts == IDLE ? new Move[] {stay(local, second)} : firsts) {
      Move[] seconds = outcomes(first.next, second);
      if (seconds == null
          || (seconds == IDLE && tuning.keeps(Condition.COMMUTING_KEEPS_IDLENESS))) {
        return null;
      }
      for (Move then : seconds == IDLE ? new Move[] {stay(first.next, second)} : seconds) {
        int restarts =
            tuning.keeps(Condition.COMMUTING_COMPARES_RESTARTS)
                ? first.interruptions + then.interruptions
                : 0;
        endings.add(new Ending(then.next, sends(first, then), restarts));
      }
    }
    return endings;
  }

  private Move stay(Local local, Event event) {
    return semantics.steps.move(
        local, event, new Outcome(local, List.of(), 0, null), Move.Fault.NONE, null);
  }

  private int[] sends(Move first, Move then) {
    int[] sends = Arrays.copyOf(first.sends, first.sends.length + then.sends.length);
    System.arraycopy(then.sends, 0, sends, first.sends.length, then.sends.length);
    if (tuning.keeps(Condition.COMMUTING_COMPARES_FIFO_ORDER)) {
      semantics.arrangeMessages(sends, 0, sends.length);
    } else {
      Arrays.sort(sends);
    }
    return tuning.keeps(Condition.COMMUTING_COMPARES_SENDS) ? sends : new int[0];
  }
}
