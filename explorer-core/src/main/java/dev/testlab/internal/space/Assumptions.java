package dev.testlab.internal.space;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import java.util.function.BooleanSupplier;

/**
 * Tells which states lie outside the bounds of {@code setup.assume}. Each {@link Semantics} has its
 * own.
 */
public final class Assumptions {
  private final PropertyChecker checker;
  private final int[] properties;
  private boolean areLifted;

  Assumptions(Definition definition, PropertyChecker checker) {
    this.checker = checker;
    this.properties = definition.propertiesOf(kind -> kind == PropertySpec.Kind.ASSUME);
  }

  /** An assumption that throws is a violation, and cuts nothing. Hot. */
  public boolean exclude(int[] states, int at) {
    for (int property : properties) {
      if (!areLifted && checker.truth(property, states, at) == Truth.FALSE) {
        return true;
      }
    }
    return false;
  }

  /** Answers a question about what the model could do without any assumption. */
  boolean without(BooleanSupplier question) {
    areLifted = true;
    try {
      return question.getAsBoolean();
    } finally {
      areLifted = false;
    }
  }
}
