/** Finds fair runs in which a liveness property never comes true. */
@NullMarked
package dev.testlab.internal.liveness;

import org.jspecify.annotations.NullMarked;
