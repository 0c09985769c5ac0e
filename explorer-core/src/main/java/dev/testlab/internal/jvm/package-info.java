/**
 * Internal: what a plain JVM leaves open, and what outlives a step there. It knows nothing of nodes
 * or states.
 */
@NullMarked
package dev.testlab.internal.jvm;

import org.jspecify.annotations.NullMarked;
