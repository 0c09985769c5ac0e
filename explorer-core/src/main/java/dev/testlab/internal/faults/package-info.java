/** Internal: each fault that a model can declare, with its budget, its effect and its words. */
@NullMarked
package dev.testlab.internal.faults;

import org.jspecify.annotations.NullMarked;
