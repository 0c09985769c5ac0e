/** Internal: the interned parts of states, and the steps that are known between them. */
@NullMarked
package dev.testlab.internal.table;

import org.jspecify.annotations.NullMarked;
