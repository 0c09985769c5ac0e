/** Internal: traces, their file format, and replay. */
@NullMarked
package dev.testlab.internal.trace;

import org.jspecify.annotations.NullMarked;
