package dev.testlab.internal.learned;

import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.Semantics;
import java.util.EnumSet;
import java.util.Set;

/**
 * Finds the reductions that save too little to pay for themselves: a reduced state costs several
 * times a plain one.
 */
final class Review {
  private static final int WALKS = 128;

  /**
   * Savings multiply from level to level, so even a small share of the transitions is worth having.
   */
  private static final double WORTHWHILE = 0.02;

  /** With symmetry, learning more steps than this many per state costs more than it can save. */
  private static final int MAX_LESSONS_PER_STATE = 20;

  private Review() {}

  /**
   * Follows a first round that was cut short. That round had no facts, and so shows what the model
   * is like unreduced.
   */
  static void afterFirstRound(Plan plan, long states, int lessons) {
    if (!plan.uses(Reduction.SYMMETRY)
        && states > plan.tuning.roundStates()
        && lessons > states / 2) {
      plan.leaveOut(Note.TOO_MANY_LOCALS.of(), Reduction.IDLE, Reduction.STALE, Reduction.DPOR);
    } else if (lessons > MAX_LESSONS_PER_STATE * states) {
      plan.leaveOut(Note.TOO_MANY_STEPS.of(), Reduction.STALE, Reduction.DPOR);
    }
  }

  /**
   * Returns those to drop. It judges by random walks, since a reduction may save nothing near the
   * start and much later on. {@code round} must not learn.
   */
  static Set<Reduction> onWalks(Round round, Semantics semantics, Settings settings) {
    ReducedSpace space = new ReducedSpace(semantics, round);
    double enough = WORTHWHILE * RandomWalks.walk(space, 0, WALKS, settings, round.control());
    // Idle also stands in for losses and partitions, and saves no state where messages stay.
    NetworkRules network = semantics.definition.network();
    boolean keepsIdle =
        !network.keepsAll()
            && (space.takeSaved(Reduction.IDLE) >= enough
                || network.maxDrops() > 0
                || semantics.definition.world().partitions > 0);
    Set<Reduction> useless = EnumSet.noneOf(Reduction.class);
    if (space.takeSaved(Reduction.DPOR) < enough) {
      useless.add(Reduction.DPOR);
      if (space.takeSaved(Reduction.STALE) < enough) {
        useless.addAll(
            keepsIdle ? Set.of(Reduction.STALE) : Set.of(Reduction.IDLE, Reduction.STALE));
      }
    }
    useless.removeIf(reduction -> !round.plan().uses(reduction));
    return useless;
  }
}
