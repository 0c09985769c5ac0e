package dev.testlab.internal.model;

import dev.testlab.View;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A declared property.
 *
 * @param trigger for {@code LEADS_TO}, what must be followed by {@code holds}
 */
public record PropertySpec(
    String name,
    Kind kind,
    View<?> view,
    Predicate<@Nullable Object> holds,
    @Nullable Predicate<@Nullable Object> trigger) {
  /** The invariant that every model has, and that a handler breaks by throwing. */
  public static final String NO_EXCEPTION = "no_exception_in_handler";

  /** Where a property must hold. */
  public enum Kind {
    ALWAYS,
    SOMETIMES,
    AT_END,
    EVENTUALLY,
    LEADS_TO,

    /** A bound: no step follows a state in which it is false. */
    ASSUME;

    public boolean isLiveness() {
      return this == EVENTUALLY || this == LEADS_TO;
    }

    /**
     * Tells whether it matters in every state on the way to another, and so to the order of steps.
     */
    public boolean followsRuns() {
      return isLiveness() || this == ASSUME;
    }
  }
}
