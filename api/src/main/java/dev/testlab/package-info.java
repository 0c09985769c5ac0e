/**
 * What a model is written against. Start at {@link dev.testlab.Model}.
 *
 * <p>Packages under {@code dev.testlab.internal} are no part of the API, and may change in any
 * release.
 */
@NullMarked
package dev.testlab;

import org.jspecify.annotations.NullMarked;
