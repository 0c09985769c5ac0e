/**
 * Internal: what rewritten code calls in place of the JDK. Each hook asks the {@link
 * dev.testlab.internal.hooks.Scope} of its thread, and without one does what the JDK would.
 */
@NullMarked
package dev.testlab.internal.hooks;

import org.jspecify.annotations.NullMarked;
