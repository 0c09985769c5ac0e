/** Internal: how users' handlers are run, for each kind of node. */
@NullMarked
package dev.testlab.internal.node;

import org.jspecify.annotations.NullMarked;
