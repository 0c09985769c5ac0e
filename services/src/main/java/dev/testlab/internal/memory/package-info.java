/** Internal: the memory that the calls of one app share, and how it is compared and put back. */
@NullMarked
package dev.testlab.internal.memory;

import org.jspecify.annotations.NullMarked;
