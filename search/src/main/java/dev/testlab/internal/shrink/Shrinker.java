package dev.testlab.internal.shrink;

import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Cancelled;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Shrinks a counterexample to one that violates the same invariant and from which no step can be
 * removed. Every candidate is run through the semantics, so whatever it returns is a real run.
 */
public final class Shrinker {
  /** Bounds {@link #minimize} on a very long run, which is then left with steps to spare. */
  private static final long MAX_WORK = 5_000_000;

  /** There are as many pairs as the square of the steps. */
  private static final int MAX_STEPS_FOR_PAIRS = 150;

  /**
   * Why shrinking ended. Only {@link #TIME} gives a run that may differ from machine to machine.
   */
  public enum End {
    MINIMAL,
    ATTEMPTS,
    TIME
  }

  /**
   * What came of shrinking.
   *
   * @param lengths the steps left after each phase, by its name
   */
  public record Shrunk(Counterexample run, Map<String, Integer> lengths, long attempts, End end) {}

  private final Follower follower;
  private final Semantics semantics;
  private final Counterexample original;
  private BooleanSupplier isSpent = () -> false;
  private List<Move> starts;
  private List<Move> steps;
  private long attempts;

  private Shrinker(Semantics semantics, Counterexample original) {
    this.follower = new Follower(semantics, original);
    this.semantics = semantics;
    this.original = original;
    this.starts = original.starts();
    this.steps = original.steps();
  }

  /**
   * Only takes single steps out, which is enough for what a systematic search finds. If {@code
   * semantics} is cancelled, it returns what it has.
   */
  public static Counterexample minimize(Counterexample run, Semantics semantics) {
    Shrinker shrinker = null;
    try {
      shrinker = withBoundedWork(run, semantics);
      shrinker.removeSingleSteps();
    } catch (Cancelled e) {
      // Each run that it has kept is a counterexample too.
    }
    return shrinker == null ? run : shrinker.result();
  }

  private static Shrinker withBoundedWork(Counterexample run, Semantics semantics) {
    Shrinker shrinker = new Shrinker(semantics, run);
    shrinker.isSpent = () -> shrinker.follower.work >= MAX_WORK;
    return shrinker;
  }

  /** An attempt is one candidate run, or one search for a shortcut. */
  public static Shrunk shrink(Counterexample run, Semantics semantics, long maxAttempts) {
    Shrinker shrinker = new Shrinker(semantics, run);
    shrinker.isSpent = () -> shrinker.attempts >= maxAttempts;
    Map<String, Integer> lengths = new LinkedHashMap<>();
    End end;
    try {
      shrinker.shrink(lengths);
      end = shrinker.isSpent.getAsBoolean() ? End.ATTEMPTS : End.MINIMAL;
    } catch (Cancelled e) {
      end = End.TIME;
    }
    return new Shrunk(shrinker.result(), lengths, shrinker.attempts, end);
  }

  /**
   * Returns the kinds of step that are left of a run after the quick phases, and where it throws.
   * Runs that agree in those very likely show one bug.
   */
  public static Set<String> sketch(Counterexample run, Semantics semantics) {
    Shrinker shrinker = withBoundedWork(run, semantics);
    if (!run.steps().isEmpty()) {
      shrinker.slice();
      shrinker.removeChunks();
      shrinker.simplify();
    }
    Set<String> kinds = shrinker.follower.kinds.of(shrinker.result());
    if (run.last().thrown != null) {
      kinds.addAll(semantics.steps.throwSites(run.last()).keySet());
    }
    return kinds;
  }

  private void slice() {
    attempt(
        starts,
        CausalSlice.of(steps, follower.goal, semantics),
        Follower.Mode.PINNED,
        steps.size());
  }

  private void shrink(Map<String, Integer> lengths) {
    if (steps.isEmpty()) {
      return;
    }
    slice();
    lengths.put("slicing", steps.size());
    removeChunks();
    lengths.put("delta debugging", steps.size());
    do {
      removeSingleSteps();
    } while (simplify() || removeTwoOrMore() || takeShortcut());
    lengths.put("simplifying", steps.size());
  }

  private Counterexample result() {
    return new Counterexample(
        original.invariant(), starts, steps, original.seed(), follower.goal.throwSite);
  }

  /** A bug that is met late has often been set up in the last few steps. */
  private void removeLongestBeginning() {
    int kept = 1;
    while (kept < steps.size()
        && !attempt(starts, without(0, steps.size() - kept), Follower.Mode.LOOKALIKE, kept)) {
      kept += 1 + kept / 64;
    }
  }

  /** Two counters that must agree, as the terms of two nodes must, can only come down together. */
  private boolean removeTwoOrMore() {
    int before = steps.size();
    for (int to = steps.size();
        to > 1 && steps.size() <= MAX_STEPS_FOR_PAIRS;
        to = Math.min(to, steps.size() + 1) - 1) {
      for (int from = 0; from < to - 1; from++) {
        List<Move> withoutPair = without(to - 1, to);
        withoutPair.remove(from);
        if (attempt(starts, without(from, to), Follower.Mode.LOOKALIKE, steps.size() - 1)
            || attempt(starts, withoutPair, Follower.Mode.LOOKALIKE, steps.size() - 1)) {
          break;
        }
      }
    }
    return steps.size() < before;
  }

  private void removeChunks() {
    removeLongestBeginning();
    for (int size = steps.size() / 2; size >= 1; size = Math.min(size, steps.size()) / 2) {
      for (int end = steps.size();
          end > 0 && !isSpent.getAsBoolean();
          end = Math.min(end - size, steps.size())) {
        List<Move> rest = without(Math.max(0, end - size), end);
        if (!attempt(starts, rest, Follower.Mode.PINNED, steps.size() - 1)) {
          attempt(starts, rest, Follower.Mode.LOOKALIKE, steps.size() - 1);
        }
      }
    }
  }

  private void removeSingleSteps() {
    for (int before = Integer.MAX_VALUE; steps.size() < before; ) {
      before = steps.size();
      for (int left = steps.size() - 1;
          left >= 0 && !isSpent.getAsBoolean();
          left = Math.min(left, steps.size()) - 1) {
        attempt(starts, without(left, left + 1), Follower.Mode.EVERY_OUTCOME, steps.size() - 1);
      }
    }
  }

  private List<Move> without(int from, int to) {
    List<Move> rest = new ArrayList<>(steps);
    rest.subList(from, to).clear();
    return rest;
  }

  /**
   * Gives steps and starts an outcome with fewer faults or earlier choices, and tells whether any
   * took it.
   */
  private boolean simplify() {
    boolean changed = false;
    for (int i = 0; i < starts.size() + steps.size(); i++) {
      List<Move> all = Stream.concat(starts.stream(), steps.stream()).toList();
      Move move = all.get(i);
      boolean isEarlier = true;
      for (Move other : semantics.step(move.from, move.event).andSiblings()) {
        isEarlier &= other != move;
        boolean isPlainer =
            other.faults() < move.faults() || (isEarlier && other.faults() == move.faults());
        if (isPlainer && Objects.equals(other.thrown, move.thrown) && replace(all, i, other)) {
          changed = true;
          break;
        }
      }
    }
    return changed;
  }

  private boolean replace(List<Move> all, int index, Move plainer) {
    List<Move> candidate = new ArrayList<>(all);
    candidate.set(index, plainer);
    return attempt(
        List.copyOf(candidate.subList(0, starts.size())),
        candidate.subList(starts.size(), candidate.size()),
        Follower.Mode.LOOKALIKE,
        steps.size());
  }

  private boolean takeShortcut() {
    if (isSpent.getAsBoolean()) {
      return false;
    }
    attempts++;
    List<Move> shorter = Shortcut.find(follower, result());
    steps = shorter != null ? shorter : steps;
    return shorter != null;
  }

  /** Keeps the candidate if it violates the invariant within {@code maxSteps}. */
  private boolean attempt(
      List<Move> newStarts, List<Move> candidate, Follower.Mode mode, int maxSteps) {
    if (isSpent.getAsBoolean()) {
      return false;
    }
    attempts++;
    List<Move> taken = follower.follow(newStarts, candidate, mode, maxSteps);
    if (taken != null) {
      starts = newStarts;
      steps = taken;
    }
    return taken != null;
  }
}
