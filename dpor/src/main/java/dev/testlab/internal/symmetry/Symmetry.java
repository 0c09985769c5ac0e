package dev.testlab.internal.symmetry;

import dev.testlab.internal.liveness.Cycles;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import java.util.function.Consumer;

/**
 * The permutations of a model, and the checks that it really is symmetric under them. Threads share
 * it.
 */
public record Symmetry(Permutations permutations, StepSymmetry steps, PropertySymmetry properties) {
  /** {@code learner} is told of each permuted step that is not idle. */
  public static Symmetry of(
      Semantics semantics,
      Consumer<Move> learner,
      Cycles cycles,
      boolean comparesWholeLocals,
      Control control) {
    Permutations permutations = new Permutations(semantics);
    StepSymmetry steps = new StepSymmetry(permutations, learner, cycles, control);
    steps.checkStarts(semantics);
    return new Symmetry(
        permutations, steps, new PropertySymmetry(permutations, comparesWholeLocals, control));
  }

  /** Returns it with the properties to be checked anew, on whole locals. */
  public Symmetry onWholeLocals(Control control) {
    return new Symmetry(permutations, steps, new PropertySymmetry(permutations, true, control));
  }
}
