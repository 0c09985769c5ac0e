/**
 * Internal: objects to canonical bytes and back. Start at {@link dev.testlab.internal.codec.Codec}.
 */
@NullMarked
package dev.testlab.internal.codec;

import org.jspecify.annotations.NullMarked;
