/** Internal: checks a search against runs on live objects. */
@NullMarked
package dev.testlab.internal.live;

import org.jspecify.annotations.NullMarked;
