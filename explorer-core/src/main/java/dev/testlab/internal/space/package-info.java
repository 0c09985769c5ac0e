/**
 * Internal: which events a state enables, and what each does. Start at {@link
 * dev.testlab.internal.space.Semantics}.
 */
@NullMarked
package dev.testlab.internal.space;

import org.jspecify.annotations.NullMarked;
