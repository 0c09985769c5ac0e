package dev.testlab.internal.search;

import java.time.Duration;

/** How far a running search has come. */
public record Progress(
    long states,
    long executions,
    int depth,
    long usedBytes,
    Duration elapsed,
    long learned,
    long seededRuns) {}
