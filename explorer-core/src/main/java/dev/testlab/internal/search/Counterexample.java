package dev.testlab.internal.search;

import dev.testlab.internal.semantics.Move;
import java.util.List;

/**
 * A run of the unreduced system that violates {@code invariant}: how each node started, then the
 * steps.
 */
public record Counterexample(String invariant, List<Move> starts, List<Move> steps) {}
