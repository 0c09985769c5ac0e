/**
 * Internal: loads a model, runs an exploration or a replay under supervision, and files the traces.
 */
@NullMarked
package dev.testlab.internal.runner;

import org.jspecify.annotations.NullMarked;
