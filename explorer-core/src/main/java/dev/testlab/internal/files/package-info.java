/** Internal: writing files safely, and saying why one failed. */
@NullMarked
package dev.testlab.internal.files;

import org.jspecify.annotations.NullMarked;
