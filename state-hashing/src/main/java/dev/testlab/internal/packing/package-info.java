/** Numbers, text and arrays as compact bytes, for a file or for another process. */
@NullMarked
package dev.testlab.internal.packing;

import org.jspecify.annotations.NullMarked;
