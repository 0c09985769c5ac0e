package dev.testlab.internal.trace;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.semantics.Semantics;
import java.util.Optional;

/** Decides whether a run, so far, violates one invariant. */
final class Judge {
  private final Semantics semantics;
  private final String invariant;

  /** The index of the property, or -1 if the model declares none of that name. */
  private final int property;

  Judge(Semantics semantics, String invariant) {
    this.semantics = semantics;
    this.invariant = invariant;
    this.property = semantics.table.definition.indexOfProperty(invariant);
  }

  boolean knowsInvariant() {
    return property >= 0
        ? kind() != PropertySpec.Kind.SOMETIMES
        : invariant.equals(PropertySpec.NO_EXCEPTION);
  }

  /** Describes the violation in {@code state}, which {@code last} led to, if there is one. */
  Optional<String> violation(int[] state, TraceStep last) {
    String thrown = last.effect().thrown();
    if (property < 0 || thrown != null) {
      return property < 0 && thrown != null
          ? Optional.of("node " + last.cause().node() + " threw " + thrown)
          : Optional.empty();
    }
    if (!semantics.violates(property, state)) {
      return Optional.empty();
    }
    Throwable cause = semantics.properties.thrownBy(property, state);
    if (cause != null) {
      return Optional.of(invariant + " threw " + Throwables.summary(cause));
    }
    return Optional.of(
        invariant
            + " does not hold"
            + (kind() == PropertySpec.Kind.AT_END ? " where nothing is pending" : ""));
  }

  private PropertySpec.Kind kind() {
    return semantics.table.definition.properties().get(property).kind();
  }
}
