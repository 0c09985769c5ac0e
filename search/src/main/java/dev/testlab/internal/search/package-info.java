/** Internal: the parallel level-by-level search, and the budgets that bound it. */
@NullMarked
package dev.testlab.internal.search;

import org.jspecify.annotations.NullMarked;
