package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.database.DatabaseState.Operation;
import dev.testlab.internal.database.DatabaseState.Pick;
import dev.testlab.internal.database.DatabaseState.Slot;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.table.Cancelled;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries one operation out on a real database, up to where every statement has ended or waits. */
final class Sessions {
  /** Chooses among the slots whose statements could go on first, or be a deadlock's victim. */
  interface Picker {
    int pick(List<Integer> slots, boolean isVictim);
  }

  final SortedMap<Integer, Slot> slots = new TreeMap<>();

  // Of the last operation.

  final Map<Integer, SqlReply> replies = new LinkedHashMap<>();
  final List<Pick> picks = new ArrayList<>();

  /** Whether the committed content may have changed. */
  boolean mayHaveCommitted;

  /** Whether something happened that a later statement could notice, whatever the content is. */
  boolean leftTraces;

  Runnable requireTime = () -> {};

  private final Engine engine;
  private final SchemaFacts facts;
  private final List<Session> bySlot = new ArrayList<>();

  Sessions(Engine engine, SchemaFacts facts) {
    this.engine = engine;
    this.facts = facts;
  }

  /** Returns the slot that it ran in. */
  int perform(Operation operation, Picker picker) throws SQLException {
    replies.clear();
    picks.clear();
    mayHaveCommitted = false;
    leftTraces = false;
    int slot =
        operation.slot() != DatabaseState.NO_SLOT
            ? operation.slot()
            : IntStream.iterate(0, i -> i + 1)
                .filter(i -> !slots.containsKey(i))
                .findFirst()
                .orElseThrow();
    while (bySlot.size() <= slot) {
      bySlot.add(engine.newSession());
    }
    SqlRequest request = operation.request();
    if (request == null) {
      boolean hasTimeout = requireNonNull(slotAt(slot).waiting()).hasTimeout;
      fail(slot, hasTimeout ? null : DatabaseErrors.lockTimeout());
    } else if (request.kind == SqlRequest.Kind.CLOSE) {
      close(slot);
      replies.put(slot, SqlReply.DONE);
    } else {
      start(slot, request, operation);
    }
    wakeOthers(picker);
    return slot;
  }

  private Slot slotAt(int slot) {
    return requireNonNull(slots.get(slot));
  }

  private void start(int slot, SqlRequest request, Operation operation) throws SQLException {
    Slot before =
        slots.getOrDefault(slot, new Slot(false, false, true, false, false, 0, null, Set.of()));
    long began = before.inTransaction() ? before.beganMillis() : operation.millis();
    slots.put(
        slot,
        new Slot(
            !request.mode.autoCommit(),
            before.keepsState() || facts.changesSession(request),
            before.isPlain() && !request.any(text -> text.has("^\\s*set\\b")),
            before.limitsWaits() || request.any(SqlText::limitsWaits),
            before.hasWritten(),
            began,
            request,
            Set.of()));
    boolean needsMoment = facts.readsTime(request) || facts.drawsIds(request);
    bySlot
        .get(slot)
        .start(
            request,
            needsMoment ? new Session.Moment(began, operation.millis(), operation.seed()) : null);
    settle(slot);
  }

  /** Returns whether the statement has ended. */
  private boolean settle(int slot) throws SQLException {
    boolean hasEnded = bySlot.get(slot).settle(slots.size() == 1, requireTime);
    if (hasEnded) {
      finish(slot, bySlot.get(slot).reply());
    } else {
      leftTraces = true;
    }
    return hasEnded;
  }

  /**
   * On PostgreSQL any error aborts the transaction, so a cancellation can stand for another one.
   */
  private void fail(int slot, @Nullable SqlReply as) throws SQLException {
    bySlot.get(slot).interrupt();
    finish(slot, as != null && engine.knowsAllWaits() ? as : bySlot.get(slot).reply());
  }

  private void finish(int slot, SqlReply reply) throws SQLException {
    if (reply.error() != null && DatabaseErrors.isOfEnvironment(reply.error())) {
      throw reply.error();
    }
    Slot before = slotAt(slot);
    SqlRequest request = requireNonNull(before.waiting());
    boolean isStatement = request.kind == SqlRequest.Kind.STATEMENT;
    boolean inTransaction = isStatement && before.inTransaction();
    boolean hasWritten =
        before.hasWritten()
            || (isStatement && request.any(text -> !text.isQuery()) && reply.mayHaveWritten());
    boolean isOpen =
        inTransaction
            || before.keepsState()
            || (facts.hasAdvisoryLocks() && bySlot.get(slot).holdsAdvisoryLocks());
    mayHaveCommitted |= !inTransaction || before.keepsState();
    leftTraces |=
        request.mode.isolation() == Connection.TRANSACTION_SERIALIZABLE
            || !before.isPlain()
            || before.keepsState()
            || (hasWritten && !inTransaction && request.kind != SqlRequest.Kind.ROLLBACK);
    if (isOpen) {
      slots.put(
          slot,
          new Slot(
              inTransaction,
              before.keepsState(),
              before.isPlain() || !inTransaction,
              before.limitsWaits() && (inTransaction || before.keepsState()),
              hasWritten && inTransaction,
              inTransaction ? before.beganMillis() : 0,
              null,
              Set.of()));
    } else {
      slots.remove(slot);
    }
    replies.put(slot, reply.keepingSession(isOpen));
  }

  /** Lets waiting statements go on one at a time, and breaks deadlocks. */
  private void wakeOthers(Picker picker) throws SQLException {
    Set<Integer> tried = new HashSet<>();
    boolean mayRace = !replies.isEmpty();
    while (true) {
      List<Integer> waiting =
          slots.keySet().stream().filter(slot -> slotAt(slot).waiting() != null).toList();
      requireNoRace(waiting);
      List<Integer> free = new ArrayList<>();
      for (int slot : waiting) {
        slots.put(slot, slotAt(slot).blockedBy(blockersOf(slot)));
        if (engine.knowsAllWaits() ? slotAt(slot).blockers().isEmpty() : !tried.contains(slot)) {
          free.add(slot);
        }
      }
      List<Integer> victims = free.isEmpty() ? deadlocked(waiting) : List.of();
      if (free.isEmpty() && victims.isEmpty()) {
        return;
      }
      List<Integer> options =
          free.isEmpty() ? victims : mayRace || engine.knowsAllWaits() ? free : free.subList(0, 1);
      int slot = options.size() == 1 ? options.get(0) : picker.pick(options, free.isEmpty());
      picks.addAll(options.size() == 1 ? List.of() : List.of(new Pick(slot, free.isEmpty())));
      tried.add(slot);
      if (free.isEmpty()) {
        fail(slot, DatabaseErrors.deadlock());
      } else {
        bySlot.get(slot).letGo();
      }
      if (free.isEmpty() || settle(slot)) {
        tried.clear();
        mayRace = true;
      }
    }
  }

  /** Behind a URL no statement can be held, so two that one session wakes would really race. */
  private void requireNoRace(List<Integer> waiting) {
    for (int ended : engine.holdsWaiters() ? Set.<Integer>of() : replies.keySet()) {
      boolean hasReleased =
          !slots.containsKey(ended)
              || requireNonNull(replies.get(ended)).error() != null
              || !slotAt(ended).inTransaction();
      if (hasReleased
          && waiting.stream().filter(slot -> slotAt(slot).blockers().equals(Set.of(ended))).count()
              > 1) {
        throw new ModelError(
            "two statements wait for one transaction, and only on a private server can Testlab"
                + " choose which goes on first; take --database postgresql instead of a URL");
      }
    }
  }

  private Set<Integer> blockersOf(int slot) throws SQLException {
    Set<Integer> ids = bySlot.get(slot).blockers();
    return slots.keySet().stream()
        .filter(other -> ids.contains(bySlot.get(other).id()))
        .collect(Collectors.toSet());
  }

  /**
   * H2 breaks the cycles that it knows itself. In any other, some statement's lock timeout ends.
   */
  private List<Integer> deadlocked(List<Integer> waiting) {
    if (!engine.knowsAllWaits()) {
      return waiting.size() == slots.size() ? waiting : List.of();
    }
    return waiting.stream().filter(slot -> waitsFor(slot, slot, new HashSet<>())).toList();
  }

  private boolean waitsFor(int slot, int wanted, Set<Integer> met) {
    return slotAt(slot).blockers().stream()
        .anyMatch(other -> other == wanted || (met.add(other) && waitsFor(other, wanted, met)));
  }

  boolean holdAdvisoryLocks() throws SQLException {
    for (int slot : slots.keySet()) {
      if (bySlot.get(slot).holdsAdvisoryLocks()) {
        return true;
      }
    }
    return false;
  }

  void close(int slot) throws SQLException {
    Slot closed = slots.remove(slot);
    mayHaveCommitted = true;
    bySlot.get(slot).clear(closed != null && (closed.keepsState() || facts.hasAdvisoryLocks()));
  }

  /** Those that wait go first, so that none of them is woken and takes effect. */
  void closeAll() throws SQLException {
    for (Map.Entry<Integer, Slot> slot : slots.entrySet()) {
      if (slot.getValue().waiting() != null) {
        bySlot.get(slot.getKey()).interrupt();
      }
    }
    for (int slot : List.copyOf(slots.keySet())) {
      close(slot);
    }
  }

  void disconnect() {
    for (Session session : bySlot) {
      try {
        session.close();
      } catch (SQLException | Cancelled e) {
        // The database is dropped next, which ends every session.
      }
    }
  }
}
