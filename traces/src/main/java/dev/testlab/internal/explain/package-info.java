/** Internal: why a trace fails, told by the nearest run that passes. */
@NullMarked
package dev.testlab.internal.explain;

import org.jspecify.annotations.NullMarked;
