/**
 * Internal: turns a run into a trace, follows a trace through a model, and tells whether its
 * failure is fixed.
 */
@NullMarked
package dev.testlab.internal.replay;

import org.jspecify.annotations.NullMarked;
