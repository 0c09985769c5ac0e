/**
 * Internal: which events a state enables, and what each does. Start at {@link
 * dev.testlab.internal.semantics.Semantics}.
 */
@NullMarked
package dev.testlab.internal.semantics;

import org.jspecify.annotations.NullMarked;
