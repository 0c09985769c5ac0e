package dev.testlab.internal.system;

import dev.testlab.internal.calls.Request;
import org.jspecify.annotations.Nullable;

/**
 * How a call's last attempt has ended.
 *
 * @param end null if its app crashed, or if a serial run leaves it out
 */
public record Ending(Request.@Nullable End end, long digest) {
  static final Ending CRASHED = new Ending(null, 1);
  static final Ending LEFT_OUT = new Ending(null, 2);

  static Ending of(Request.End end) {
    return new Ending(end, end.digest());
  }

  public boolean hasReturned() {
    return end != null && end.thrown() == null;
  }

  public @Nullable Throwable thrown() {
    return end == null ? null : end.thrown();
  }
}
