package dev.testlab.internal.trace;

import org.jspecify.annotations.Nullable;

/** A violated property. A {@code sometimes} that was never reached has no trace. */
public record Violation(String invariant, String message, @Nullable Trace trace) {}
