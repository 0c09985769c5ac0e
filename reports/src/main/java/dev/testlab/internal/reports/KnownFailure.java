package dev.testlab.internal.reports;

import java.time.LocalDate;

/** An entry of {@code known-failures.yaml}. It holds through the day that it {@code expires}. */
public record KnownFailure(String signature, String issue, String owner, LocalDate expires) {}
