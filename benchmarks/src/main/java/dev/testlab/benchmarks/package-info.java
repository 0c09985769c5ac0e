/** Whole-process comparisons of Testlab with its peers. Not an API. */
@NullMarked
package dev.testlab.benchmarks;

import org.jspecify.annotations.NullMarked;
