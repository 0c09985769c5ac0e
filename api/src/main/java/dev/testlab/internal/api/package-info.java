/** Internal: the values behind the API's static factories, for the engine to read. */
@NullMarked
package dev.testlab.internal.api;

import org.jspecify.annotations.NullMarked;
