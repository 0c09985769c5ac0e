/** Internal: a run as data, and its file format. */
@NullMarked
package dev.testlab.internal.trace;

import org.jspecify.annotations.NullMarked;
