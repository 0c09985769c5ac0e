package dev.testlab.internal.learned;
import java.util.List;
import dev.testlab.internal.api.NetworkRules;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.search.Note;

/**
 * Drops the reductions that save too little to pay for themselves: a reduced state costs several
 * times a plain one. It judges by random walks, since a reduction may save nothing near the start
 * and much later on.
 */
final class Review {
  private static final int WALKS = 128;

  /** Savings multiply from level to level, so even a small share of the transitions is worth having. */
  private static final double WORTHWHILE = 0.02;

  private Review() {}

  /** Tells whether it has dropped any. {@code round} must not learn. */
  static boolean dropWhatSavesLittle(Round round, Semantics semantics, Settings settings) {
    Plan plan = round.plan();
    List<String> before = plan.words();
    ReducedSpace space = new ReducedSpace(semantics, round);
    double enough = WORTHWHILE * RandomWalks.walk(space, 0, WALKS, settings, round.control());
    boolean keepsDpor = plan.uses(Reduction.DPOR) && space.takeSaved(Reduction.DPOR) >= enough;
    if (!keepsDpor) {
      plan.leaveOut(Note.SAVES_TOO_LITTLE.of(), Reduction.DPOR);
    }
    if (!keepsDpor && space.takeSaved(Reduction.STALE) < enough) {
      // Idle also stands in for losses and partitions.
      NetworkRules network = semantics.definition.network();
      boolean keepsIdle =
          !network.keepsAll()
              && (space.takeSaved(Reduction.IDLE) >= enough
                  || network.maxDrops() > 0
                  || semantics.definition.world().partitions > 0);
      plan.leaveOut(Note.SAVES_TOO_LITTLE.of(), keepsIdle ? new Reduction[] {Reduction.STALE} : new Reduction[] {Reduction.IDLE, Reduction.STALE});
    }
    return !plan.words().equals(before);
  }
}
