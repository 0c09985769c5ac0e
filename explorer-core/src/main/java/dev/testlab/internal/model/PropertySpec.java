package dev.testlab.internal.model;

import dev.testlab.View;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A declared property. */
public record PropertySpec(
    String name, Kind kind, View<?> view, Predicate<@Nullable Object> holds) {
  /** The invariant that every model has, and that a handler breaks by throwing. */
  public static final String NO_EXCEPTION = "no_exception_in_handler";

  /** Where a property must hold. */
  public enum Kind {
    ALWAYS,
    SOMETIMES,
    AT_END
  }
}
