/**
 * Internal: stateless optimal DPOR. Start at {@link
 * dev.testlab.internal.stateless.StatelessSearch}.
 */
@NullMarked
package dev.testlab.internal.stateless;

import org.jspecify.annotations.NullMarked;
