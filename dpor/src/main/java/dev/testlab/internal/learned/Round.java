package dev.testlab.internal.learned;

import dev.testlab.internal.search.Control;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.symmetry.Symmetry;
import org.jspecify.annotations.Nullable;

/**
 * What the threads of one round share. A part is null if the plan has no use for it.
 *
 * @param facts null also for a round that only learns
 */
record Round(
    Plan plan,
    Control control,
    Prober.Failures failures,
    @Nullable Automaton automaton,
    @Nullable Facts facts,
    @Nullable Symmetry symmetry) {
  Prober newProber(Semantics semantics) {
    return new Prober(
        semantics, plan.tuning, failures, symmetry == null ? null : symmetry.steps(), control);
  }

  /** Tells whether its graph is the model's own, and it has nothing to learn. */
  boolean isPlain() {
    return automaton == null && facts == null && !plan.uses(Reduction.IDLE) && symmetry == null;
  }
}
