package dev.testlab.internal.space;

import dev.testlab.internal.model.PropertySpec;

/** What a property says of one state. */
public enum Truth {
  FALSE,
  TRUE,
  /** For a leads-to: its trigger holds, and its response does not. */
  TRIGGERED,
  /** Its view or predicate threw, which violates a property of any kind. */
  THREW;

  private static final Truth[] BY_CODE = values();

  public boolean violates(PropertySpec.Kind kind) {
    return this == THREW
        || (this == FALSE
            && (kind == PropertySpec.Kind.ALWAYS || kind == PropertySpec.Kind.AT_END));
  }

  @SuppressWarnings("EnumOrdinal") // Codes never leave the process.
  int code() {
    return ordinal();
  }

  static Truth of(int code) {
    return BY_CODE[code];
  }
}
