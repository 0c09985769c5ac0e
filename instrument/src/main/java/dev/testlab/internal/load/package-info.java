/**
 * Internal: loads a model afresh, with its classes rewritten. Start at {@link
 * dev.testlab.internal.load.Program}.
 */
@NullMarked
package dev.testlab.internal.load;

import org.jspecify.annotations.NullMarked;
