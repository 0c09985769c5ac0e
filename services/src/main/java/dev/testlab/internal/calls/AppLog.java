package dev.testlab.internal.calls;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One order in which an app's tasks got to where they are since it was built. It is no part of a
 * state: it is how real threads and objects are brought into that state again.
 *
 * @param built where the factory returned
 * @param task who got {@code reply}; empty in the first entry, which has no {@code before}
 * @param version of the app's memory and locks afterwards; for an app with a history, of this log
 */
public record AppLog(
    Position built,
    @Nullable AppLog before,
    String task,
    boolean starts,
    Reply reply,
    Position reached,
    long version) {
  public static AppLog after(Position built) {
    return new AppLog(built, null, "", false, Reply.GO, built, 0);
  }

  /**
   * Returns the entries after {@code known}; all of them if that is null; or null if it is not one.
   */
  @SuppressWarnings("ReferenceEquality") // Equal entries of two logs are still not one run.
  @Nullable List<AppLog> since(@Nullable AppLog known) {
    Deque<AppLog> entries = new ArrayDeque<>();
    AppLog at = this;
    for (; at != known && at.before != null; at = at.before) {
      entries.push(at);
    }
    return at == known || known == null || (known.before == null && known.built == built)
        ? List.copyOf(entries)
        : null;
  }
}
