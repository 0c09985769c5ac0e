/** Internal: JSON as plain maps and lists. */
@NullMarked
package dev.testlab.internal.json;

import org.jspecify.annotations.NullMarked;
