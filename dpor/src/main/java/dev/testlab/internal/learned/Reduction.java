package dev.testlab.internal.learned;

import java.util.Locale;

/** A way to leave states out. */
public enum Reduction {
  IDLE,
  STALE,
  DPOR,
  SYMMETRY;

  /** As {@code --reduction} spells it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
