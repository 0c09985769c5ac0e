/** Runs Testlab from Java. Start at {@link dev.testlab.runner.Testlab}. */
@NullMarked
package dev.testlab.runner;

import org.jspecify.annotations.NullMarked;
