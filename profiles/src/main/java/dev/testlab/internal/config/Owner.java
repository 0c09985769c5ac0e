package dev.testlab.internal.config;

import dev.testlab.internal.runner.TraceFiles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives failures to {@code owner}. In {@code model} and {@code invariant}, a {@code *} stands for
 * any text.
 */
record Owner(String model, String invariant, String owner) {
  /** A model goes by its name as given, or without its folder or package. */
  boolean owns(String modelName, @Nullable String invariantName) {
    return (matches(model, modelName) || matches(model, TraceFiles.shortName(modelName)))
        && matches(invariant, Objects.requireNonNullElse(invariantName, ""));
  }

  private static boolean matches(String pattern, String text) {
    String[] parts = pattern.split("\\*", -1);
    if (parts.length == 1 || !text.startsWith(parts[0])) {
      return pattern.equals(text);
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1 && at >= 0; i++) {
      int found = text.indexOf(parts[i], at);
      at = found < 0 ? -1 : found + parts[i].length();
    }
    return at >= 0 && text.substring(at).endsWith(parts[parts.length - 1]);
  }
}
