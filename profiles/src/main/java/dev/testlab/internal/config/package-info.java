/** Reads and writes {@code testlab.yaml} and {@code known-failures.yaml}. */
@NullMarked
package dev.testlab.internal.config;

import org.jspecify.annotations.NullMarked;
