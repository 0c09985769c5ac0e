/** Internal: one representative for the states that differ only in the names of symmetric nodes. */
@NullMarked
package dev.testlab.internal.symmetry;

import org.jspecify.annotations.NullMarked;
