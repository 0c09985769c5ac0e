/** Internal: what came of a search, as data for the reports. */
@NullMarked
package dev.testlab.internal.result;

import org.jspecify.annotations.NullMarked;
