/** Internal: what a model declared, checked and frozen. */
@NullMarked
package dev.testlab.internal.model;

import org.jspecify.annotations.NullMarked;
