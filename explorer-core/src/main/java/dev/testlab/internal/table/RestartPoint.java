package dev.testlab.internal.table;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A place inside a handler: just before or just after its {@code number}th such call, counting from
 * 1 through the whole step.
 *
 * @param then where another restart strikes, in the {@code onStart} that follows this one
 */
public record RestartPoint(boolean before, Call call, int number, @Nullable RestartPoint then) {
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

  /** Returns these restarts, and then one more. */
  public RestartPoint followedBy(RestartPoint last) {
    return new RestartPoint(before, call, number, then == null ? last : then.followedBy(last));
  }

  /** Tells whether the first of these restarts strikes at {@code place}. */
  public boolean isAt(RestartPoint place) {
    return before == place.before && call == place.call && number == place.number;
  }

  public int count() {
    return then == null ? 1 : 1 + then.count();
  }

  @Override
  public String toString() {
    return (before ? "before " : "after ")
        + call.name().toLowerCase(Locale.ROOT)
        + " "
        + number
        + (then == null ? "" : ", and again " + then);
  }
}
