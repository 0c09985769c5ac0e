package dev.testlab.internal.database;

import dev.testlab.internal.hashing.Hashes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One state of a database. With no session open it is its content. Otherwise it is an earlier state
 * and the operation since, because no engine can save or compare an open transaction.
 */
public final class DatabaseState {
  /**
   * What a connection does, or what happens to it.
   *
   * @param slot which of the open sessions it is, or {@link #NO_SLOT} for one that has no state
   * @param request null if the statement that waits in the slot runs out of time
   * @param millis the time, if the request may read it
   * @param seed for the ids that it may draw
   */
  public record Operation(int slot, @Nullable SqlRequest request, long millis, long seed) {
    long digest() {
      return Hashes.of(
          Hashes.of(slot, request == null ? 0 : request.digest), Hashes.of(millis, seed));
    }
  }

  /**
   * One way in which an operation can go.
   *
   * @param slot the one that it ran in
   * @param replies by slot, for each statement that has ended: its own, and those that it woke
   * @param picks which waiting statement went on first, or was a deadlock's victim
   */
  public record Result(
      DatabaseState next, int slot, Map<Integer, SqlReply> replies, List<Pick> picks) {
    long digest() {
      long digest = 0;
      for (Map.Entry<Integer, SqlReply> reply : replies.entrySet()) {
        digest += Hashes.of(reply.getKey(), reply.getValue().digest());
      }
      return digest;
    }
  }

  public record Pick(int slot, boolean isVictim) {}

  /**
   * A session that has state of its own.
   *
   * @param keepsState whether it has state that outlasts a transaction
   * @param isPlain whether its transaction has only the settings of its connection
   * @param waiting its statement, while that waits for a lock
   * @param blockers the slots that the statement waits for, as far as the engine tells
   */
  public record Slot(
      boolean inTransaction,
      boolean keepsState,
      boolean isPlain,
      boolean limitsWaits,
      boolean hasWritten,
      long beganMillis,
      @Nullable SqlRequest waiting,
      Set<Integer> blockers) {
    public boolean mayTimeOut() {
      return waiting != null && (limitsWaits || waiting.hasTimeout);
    }

    Slot blockedBy(Set<Integer> others) {
      return new Slot(
          inTransaction,
          keepsState,
          isPlain,
          limitsWaits,
          hasWritten,
          beganMillis,
          waiting,
          others);
    }
  }

  /**
   * How a state with open sessions came about. {@code leftTraces} is false if it undid all it did.
   */
  record Origin(
      DatabaseState before,
      Operation operation,
      int slot,
      List<Pick> picks,
      long replies,
      boolean leftTraces) {}

  public static final int NO_SLOT = -1;

  public final long digest;
  public final Content committed;
  public final SortedMap<Integer, Slot> slots;
  final @Nullable Origin origin;

  /** By the digest of an operation. */
  final Map<Long, List<Result>> results = new HashMap<>();

  DatabaseState(Content committed, SortedMap<Integer, Slot> slots, @Nullable Origin origin) {
    this.committed = committed;
    this.slots = slots;
    this.origin = origin;
    this.digest =
        origin == null
            ? committed.digest
            : Hashes.of(
                Hashes.of(origin.before().digest, origin.operation().digest()),
                Hashes.of(origin.picks().toString()));
  }
}
