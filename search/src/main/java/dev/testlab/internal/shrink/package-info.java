/** Makes counterexamples short and plain, and tells which of them show the same bug. */
@NullMarked
package dev.testlab.internal.shrink;

import org.jspecify.annotations.NullMarked;
