/** Internal: reads objects as they lie in the heap, the JDK's own included. */
@NullMarked
package dev.testlab.internal.heap;

import org.jspecify.annotations.NullMarked;
