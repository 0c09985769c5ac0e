/**
 * Internal: the reductions learned from the running code. {@code docs/reduction.md} has the
 * argument for each.
 */
@NullMarked
package dev.testlab.internal.learned;

import org.jspecify.annotations.NullMarked;
