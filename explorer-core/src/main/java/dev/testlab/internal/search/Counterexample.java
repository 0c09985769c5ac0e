package dev.testlab.internal.search;

import dev.testlab.internal.semantics.Move;
import java.util.List;
import java.util.OptionalLong;

/**
 * A run of the unreduced system that violates {@code invariant}: how each node started, then the
 * steps.
 *
 * @param seed of the run, if a seeded search found it
 */
public record Counterexample(
    String invariant, List<Move> starts, List<Move> steps, OptionalLong seed) {
  public Counterexample(String invariant, List<Move> starts, List<Move> steps) {
    this(invariant, starts, steps, OptionalLong.empty());
  }
}
