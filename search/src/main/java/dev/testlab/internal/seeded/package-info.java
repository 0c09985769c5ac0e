/** Seeded search: random runs of a model that is too large to exhaust. */
@NullMarked
package dev.testlab.internal.seeded;

import org.jspecify.annotations.NullMarked;
