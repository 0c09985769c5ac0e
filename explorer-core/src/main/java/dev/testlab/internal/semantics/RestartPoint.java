package dev.testlab.internal.semantics;

import java.util.Locale;

/**
 * A place inside a handler: just before or just after its {@code number}th such call, counting from
 * 1.
 */
public record RestartPoint(boolean before, Call call, int number) {
  /** The calls that reach the outside. */
  public enum Call {
    SEND("Send"),
    EFFECT("Effect"),
    SYNC("Sync"),
    COMPLETE("Complete");

    private final String word;

    Call(String word) {
      this.word = word;
    }

    /** As a trace file spells the place. */
    public String key(boolean before) {
      return (before ? "before" : "after") + word;
    }
  }

  @Override
  public String toString() {
    return (before ? "before " : "after ") + call.name().toLowerCase(Locale.ROOT) + " " + number;
  }
}
