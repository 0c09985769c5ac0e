package dev.testlab.internal.hooks;

import org.jspecify.annotations.Nullable;

/**
 * Hears each value that code writes to or reads from a redacted field, which no state may ever
 * show.
 */
public final class Redactions {
  private Redactions() {}

  public static void note(@Nullable Object value) {
    Scope scope = Scopes.current();
    if (scope != null && value != null) {
      scope.noteSecret(value);
    }
  }

  public static void note(int value) {
    note(Integer.valueOf(value));
  }

  public static void note(long value) {
    note(Long.valueOf(value));
  }

  public static void note(float value) {
    note(Float.valueOf(value));
  }

  public static void note(double value) {
    note(Double.valueOf(value));
  }
}
