package dev.testlab.internal.explain;

import dev.testlab.internal.search.Statement;
import dev.testlab.internal.trace.Trace;

/**
 * The passing run nearest to a failing one.
 *
 * @param change the difference, as in "passes if b gets Replicate before Pay"
 * @param step the index of the first step in which the two differ
 */
public record Why(Statement change, Trace passing, int step) {}
