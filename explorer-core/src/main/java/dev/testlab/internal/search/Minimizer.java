package dev.testlab.internal.search;

import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Run;
import dev.testlab.internal.semantics.Semantics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes steps out of a counterexample until none can go. It leaves one out, follows the rest as far
 * as they can still happen, and keeps the result if it violates the same invariant.
 */
public final class Minimizer {
  /** Bounds the work on a very long run, which is then left with steps to spare. */
  private static final long MAX_STEPS_TRIED = 5_000_000;

  /** Where a step has several outcomes, this many runs are followed side by side. */
  private static final int MAX_RUNS = 64;

  private final Semantics semantics;
  private final Counterexample original;
  private final int property;
  private long stepsTried;

  private Minimizer(Semantics semantics, Counterexample original) {
    this.semantics = semantics;
    this.original = original;
    this.property = semantics.table.definition.indexOfProperty(original.invariant());
  }

  public static Counterexample minimize(Counterexample run, Semantics semantics) {
    return run.steps().isEmpty() ? run : new Minimizer(semantics, run).minimize();
  }

  private Counterexample minimize() {
    List<Move> steps = original.steps();
    for (int before = Integer.MAX_VALUE; steps.size() < before; ) {
      before = steps.size();
      for (int left = steps.size() - 1;
          left >= 0 && stepsTried < MAX_STEPS_TRIED;
          left = Math.min(left, steps.size()) - 1) {
        List<Move> shorter = violationWithout(steps, left);
        steps = shorter != null ? shorter : steps;
      }
    }
    return new Counterexample(original.invariant(), original.starts(), steps);
  }

  private @Nullable List<Move> violationWithout(List<Move> steps, int left) {
    List<Run<Move>> runs = List.of(new Run<>(semantics.initial(original.starts())));
    for (int i = 0; ; i++) {
      for (Run<Move> run : runs) {
        if (violates(run)) {
          return run.steps();
        }
      }
      if (i == steps.size()) {
        return null;
      }
      runs = i == left ? runs : follow(runs, steps.get(i));
    }
  }

  /** Takes the event of {@code like} in every way that uses no other fault than it did. */
  private List<Run<Move>> follow(List<Run<Move>> runs, Move like) {
    Map<Long, Run<Move>> next = new LinkedHashMap<>();
    for (Run<Move> run : runs) {
      stepsTried++;
      if (!semantics.isEnabled(run.state, like.event)) {
        next.putIfAbsent(semantics.fingerprint(run.state, 0), run);
        continue;
      }
      for (Move move = semantics.step(run.state, 0, like.event);
          move != null;
          move = move.sibling) {
        boolean isAlike =
            (move.fault == like.fault || move.fault == Move.Fault.NONE)
                && (like.interrupted || !move.interrupted);
        if (isAlike
            && semantics.canAfford(run.state, 0, move)
            && (move.thrown == null || property < 0)) {
          Run<Move> longer = run.then(move, semantics.successor(run.state, move));
          if (move.thrown != null) {
            return List.of(longer);
          }
          if (next.size() < MAX_RUNS || move == like) {
            next.putIfAbsent(semantics.fingerprint(longer.state, 0), longer);
          }
        }
      }
    }
    return List.copyOf(next.values());
  }

  private boolean violates(Run<Move> run) {
    return property < 0
        ? run.last != null && run.last.thrown != null
        : semantics.violates(property, run.state);
  }
}
