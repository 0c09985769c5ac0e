/** Internal: real databases, and the graph of the states that statements take them through. */
@NullMarked
package dev.testlab.internal.database;

import org.jspecify.annotations.NullMarked;
