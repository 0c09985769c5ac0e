/** Internal: results and traces as text and JSON. */
@NullMarked
package dev.testlab.internal.reports;

import org.jspecify.annotations.NullMarked;
