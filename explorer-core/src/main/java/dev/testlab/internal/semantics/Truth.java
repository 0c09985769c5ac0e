package dev.testlab.internal.semantics;

import dev.testlab.internal.model.PropertySpec;

/** What a property says of one state. */
public enum Truth {
  FALSE,
  TRUE,
  /** Its view or predicate threw, which violates a property of any kind. */
  THREW;

  private static final Truth[] BY_CODE = values();

  public boolean violates(PropertySpec.Kind kind) {
    return this == THREW || (this == FALSE && kind != PropertySpec.Kind.SOMETIMES);
  }

  @SuppressWarnings("EnumOrdinal") // Codes never leave the process.
  int code() {
    return ordinal();
  }

  static Truth of(int code) {
    return BY_CODE[code];
  }
}
