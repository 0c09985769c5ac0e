/** Internal: turns the calls that a plain JVM leaves open into calls of the hooks. */
@NullMarked
package dev.testlab.internal.rewrite;

import org.jspecify.annotations.NullMarked;
