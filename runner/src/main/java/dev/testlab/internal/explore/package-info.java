/** Internal: one exploration, from a model to a verdict. */
@NullMarked
package dev.testlab.internal.explore;

import org.jspecify.annotations.NullMarked;
