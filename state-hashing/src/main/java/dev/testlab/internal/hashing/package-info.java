/** Internal: hashes, interning and visited sets. */
@NullMarked
package dev.testlab.internal.hashing;

import org.jspecify.annotations.NullMarked;
