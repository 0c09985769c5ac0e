/**
 * Internal: what a model's apps, databases and dependencies do together: their states and steps.
 */
@NullMarked
package dev.testlab.internal.system;

import org.jspecify.annotations.NullMarked;
