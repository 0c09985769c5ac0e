package dev.testlab.internal.table;

import java.util.List;

/** Decides what is left open in one run of a handler. */
public interface Chooser {
  /** Returns the index of the option to take. */
  int choose(List<?> options);

  /** Tells whether a restart strikes at {@code point}. Asked only where one can. */
  boolean restartsAt(RestartPoint point);

  /** Hears of something open that could go only one way. */
  default void note(OpenChoice only) {}

  /** Hears of a value in a redacted field. */
  default void noteSecret(Object value) {}
}
