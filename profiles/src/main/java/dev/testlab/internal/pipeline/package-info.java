/**
 * Runs a profile, and takes each failure through confirmation, shrinking and triage to an artifact.
 */
@NullMarked
package dev.testlab.internal.pipeline;

import org.jspecify.annotations.NullMarked;
