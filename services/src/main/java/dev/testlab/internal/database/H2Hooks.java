package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.heap.RandomIds;
import dev.testlab.internal.jvm.Samples;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What Testlab's copy of H2 calls, on the thread of a session. */
public final class H2Hooks {
  static final ThreadLocal<@Nullable H2Session> SESSION = new ThreadLocal<>();

  private static final long BEYOND_LOCK_TIMEOUT_NANOS = Duration.ofDays(30).toNanos();

  private H2Hooks() {}

  @SuppressWarnings("WaitNotInLoop") // The loop is H2's.
  public static void await(Object monitor, long millis) throws InterruptedException {
    H2Session session = SESSION.get();
    if (session == null) {
      monitor.wait(millis);
    } else if (!session.awaitTurn(monitor)) {
      throw new InterruptedException();
    }
  }

  /**
   * Returns the time that H2 compares with its lock timeout. To fail, each is long after the last.
   */
  public static long beforeRetry(long nanos) {
    H2Session session = SESSION.get();
    return session == null || session.mayRetry()
        ? nanos
        : nanos + ++session.failedRetries * BEYOND_LOCK_TIMEOUT_NANOS;
  }

  /** Returns false if the wait for another transaction is to fail. */
  public static boolean afterWait(boolean isOver) {
    H2Session session = SESSION.get();
    return isOver && (session == null || session.mayLookAgain());
  }

  private static Session.Moment moment() {
    H2Session session = SESSION.get();
    return session == null ? Session.Moment.START : session.moment;
  }

  public static OffsetDateTime now() {
    return timeAt(moment().transactionMillis());
  }

  public static OffsetDateTime statementTime() {
    return timeAt(moment().statementMillis());
  }

  private static OffsetDateTime timeAt(long millis) {
    return Samples.ORIGIN.plusMillis(millis).atZone(ZoneId.systemDefault()).toOffsetDateTime();
  }

  public static UUID randomId() {
    H2Session session = requireNonNull(SESSION.get(), "only a statement of a call can draw an id");
    return RandomIds.of(Hashes.of(session.moment.seed(), session.draws++));
  }
}
