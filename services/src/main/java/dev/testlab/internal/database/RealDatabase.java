package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Combinations;
import dev.testlab.internal.database.DatabaseState.Operation;
import dev.testlab.internal.database.DatabaseState.Origin;
import dev.testlab.internal.database.DatabaseState.Pick;
import dev.testlab.internal.database.DatabaseState.Result;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.model.ModelError;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A database as a cached function from a state and an operation to results. To learn a result it
 * brings the real database into that state: it puts the rows back, and repeats the operations
 * since.
 */
public final class RealDatabase implements AutoCloseable {
  private interface Work<T> {
    T run() throws SQLException;
  }

  public final SchemaFacts facts;

  private final Engine engine;
  private final Sessions sessions;
  private final List<String> views;

  /** Whether it takes every operation to the real database, and so assumes nothing. */
  private final boolean isLive;

  private final Map<Long, Content> contents = new HashMap<>();
  private final Map<Long, DatabaseState> states = new HashMap<>();
  private final Map<Long, SqlReply> replies = new HashMap<>();
  private final IdentityHashMap<Object, Integer> slotsAtSetUp = new IdentityHashMap<>();

  /** The tables that may have dead rows. */
  private final Set<Schema.Table> touched = new HashSet<>();

  private Schema schema = new Schema(List.of(), List.of());
  private String schemaDigest = "";
  private long setUpSteps;

  /** The state that the real database is in, if that is known. */
  private @Nullable DatabaseState at;

  private RealDatabase(Engine engine, List<String> views, Jvm jvm) {
    this.engine = engine;
    this.views = views;
    this.isLive = jvm.isLive;
    this.facts = new SchemaFacts(jvm.learned);
    this.sessions = new Sessions(engine, facts);
  }

  /** Creates an empty database. {@code views} are the queries that properties read. */
  public static RealDatabase create(String engine, String url, List<String> views, Jvm jvm) {
    return attempt(
        () -> new RealDatabase(engine.equals("h2") ? new H2() : new Postgres(url), views, jvm));
  }

  private static <T> T attempt(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw DatabaseErrors.ofEnvironment(e);
    }
  }

  public String engineName() {
    return engine.name();
  }

  public Schema schema() {
    return schema;
  }

  /** For questions about the schema and the driver, which are no steps. */
  public Connection catalog() {
    return engine.observer();
  }

  /** Runs a request before the first step, when the schema may still change. */
  public SqlReply setUp(Object connection, SqlRequest request) {
    request.texts.forEach(facts::study);
    return attempt(
        () -> {
          int slot =
              sessions.perform(
                  new Operation(
                      slotsAtSetUp.getOrDefault(connection, DatabaseState.NO_SLOT),
                      request,
                      0,
                      ++setUpSteps),
                  (slots, isVictim) -> slots.get(0));
          SqlReply reply = sessions.replies.get(slot);
          if (reply == null) {
            throw new ModelError(
                "before the first step, "
                    + request.show(true)
                    + " waits for a lock that another connection holds");
          }
          slotsAtSetUp.remove(connection);
          if (reply.keepsSession()) {
            slotsAtSetUp.put(connection, slot);
          }
          return reply;
        });
  }

  /** Ends the set-up, and returns the first state. */
  public DatabaseState first() {
    return attempt(
        () -> {
          if (sessions.slots.values().stream().anyMatch(DatabaseState.Slot::hasWritten)
              || sessions.holdAdvisoryLocks()) {
            throw new ModelError(
                "an app keeps a transaction or an advisory lock from its start on; take that in a"
                    + " call");
          }
          sessions.closeAll();
          facts.fix(engine.functions());
          schema = Schema.of(engine);
          schemaDigest = engine.schemaDigest();
          touched.addAll(schema.tables());
          return stateOf(committed());
        });
  }

  /** Forgets what it has worked out, after a new fact has been learned. */
  public void forget() {
    states.values().forEach(state -> state.results.clear());
    states.values().removeIf(state -> state.origin != null);
    at = null;
  }

  /** Returns each way in which an operation can go. */
  public List<Result> results(DatabaseState from, Operation operation, Runnable requireTime) {
    List<Result> known = isLive ? null : from.results.get(operation.digest());
    if (known == null) {
      sessions.requireTime = requireTime;
      known = attempt(() -> learn(from, operation));
      from.results.put(operation.digest(), known);
    }
    return known;
  }

  private List<Result> learn(DatabaseState from, Operation operation) throws SQLException {
    SqlRequest request = operation.request();
    if (request != null
        && request.kind != SqlRequest.Kind.STATEMENT
        && operation.slot() == DatabaseState.NO_SLOT) {
      return List.of(
          new Result(
              from,
              DatabaseState.NO_SLOT,
              Map.of(DatabaseState.NO_SLOT, SqlReply.DONE),
              List.of()));
    }
    List<Result> results = new ArrayList<>();
    Combinations orders = new Combinations();
    do {
      moveTo(from);
      at = null;
      int slot = perform(operation, (slots, isVictim) -> slots.get(orders.choose(slots.size())));
      Map<Integer, SqlReply> ended = new LinkedHashMap<>();
      for (Map.Entry<Integer, SqlReply> reply : sessions.replies.entrySet()) {
        ended.put(reply.getKey(), intern(reply.getValue()));
      }
      Result result = new Result(from, slot, ended, List.copyOf(sessions.picks));
      results.add(new Result(stateAfter(result, operation), slot, ended, result.picks()));
    } while (orders.advance());
    return results;
  }

  private int perform(Operation operation, Sessions.Picker picker) throws SQLException {
    SqlRequest request = operation.request();
    for (Schema.Table table :
        request != null && request.any(text -> !text.onlyReads())
            ? schema.tables()
            : List.<Schema.Table>of()) {
      if (!touched.contains(table)
          && requireNonNull(request).any(text -> text.mentions(table.name()))) {
        touched.add(table);
      }
    }
    return sessions.perform(operation, picker);
  }

  private SqlReply intern(SqlReply reply) throws SQLException {
    boolean isPlain = reply.error() == null && !(reply.statement() instanceof CallableStatement);
    SqlReply known =
        isPlain
            ? replies.putIfAbsent(
                Hashes.of(
                    reply.digest(),
                    reply.returned() == null
                        ? 0
                        : Hashes.of(reply.returned().getClass().getName())),
                reply)
            : null;
    if (known != null) {
      reply.discard();
    }
    return known != null ? known : reply;
  }

  /** {@code result} still has the state before the operation. */
  private DatabaseState stateAfter(Result result, Operation operation) throws SQLException {
    DatabaseState from = result.next();
    SqlRequest request = operation.request();
    SqlReply own = result.replies().get(result.slot());
    if (!isLive
        && request != null
        && own != null
        && own.error() == null
        && result.replies().size() == 1
        && facts.leavesNoTrace(request, from.slots.get(result.slot()))) {
      if (!from.slots.containsKey(result.slot())) {
        sessions.close(result.slot());
      }
      at = from;
      return from;
    }
    if ((request != null && request.any(SqlText::changesSession))
        || from.slots.values().stream().anyMatch(DatabaseState.Slot::keepsState)) {
      requireSameSchema();
    }
    SortedMap<Integer, DatabaseState.Slot> slots = new TreeMap<>(sessions.slots);
    Origin origin =
        new Origin(
            from, operation, result.slot(), result.picks(), result.digest(), sessions.leftTraces);
    Content content = sessions.mayHaveCommitted ? committed() : from.committed;
    DatabaseState next =
        slots.isEmpty()
            ? stateOf(content)
            : earlierAlike(new DatabaseState(content, slots, origin));
    at = sessions.slots.size() == slots.size() ? next : null;
    return next;
  }

  private void requireSameSchema() throws SQLException {
    if (!schemaDigest.equals(engine.schemaDigest())) {
      throw new ModelError(
          "a statement has changed the schema, which Testlab cannot put back; change it in"
              + " Database.prepare or when the app first starts");
    }
  }

  /**
   * If the sessions that have come and gone since some earlier state left no trace, and no other
   * has moved, this is that state again. So a call can poll while another holds a transaction open.
   */
  private DatabaseState earlierAlike(DatabaseState state) {
    for (Origin step = state.origin;
        !isLive && step != null && !step.leftTraces() && !state.slots.containsKey(step.slot());
        step = step.before().origin) {
      if (step.before().slots.equals(state.slots) && step.before().committed == state.committed) {
        return step.before();
      }
    }
    return states.computeIfAbsent(state.digest, digest -> state);
  }

  private DatabaseState stateOf(Content content) {
    return states.computeIfAbsent(
        content.digest, digest -> new DatabaseState(content, new TreeMap<>(), null));
  }

  /** If a lock is in the way, the open transactions are given up: they can be made again. */
  private Content committed() throws SQLException {
    Content content = engine.read(schema);
    if (content == null) {
      sessions.closeAll();
      content = requireNonNull(engine.read(schema));
    }
    Content known = contents.get(content.digest);
    if (known == null) {
      for (String view : views) {
        content.views.put(view, Views.rowsOf(view, engine.observer()));
      }
      contents.put(content.digest, content);
    }
    return known != null ? known : content;
  }

  private void moveTo(DatabaseState wanted) throws SQLException {
    Deque<Origin> way = new ArrayDeque<>();
    DatabaseState start = wanted;
    for (; start != at && start.origin != null; start = start.origin.before()) {
      way.push(start.origin);
    }
    boolean mustRestore = start != at;
    at = null;
    if (mustRestore) {
      restore(start.committed);
    }
    for (Origin step : way) {
      Iterator<Pick> picks = step.picks().iterator();
      perform(
          step.operation(),
          (slots, isVictim) -> picks.hasNext() ? picks.next().slot() : slots.get(0));
      for (SqlReply reply : sessions.replies.values()) {
        reply.discard();
      }
      if (new Result(start, step.slot(), sessions.replies, List.of()).digest() != step.replies()) {
        SqlRequest request = step.operation().request();
        throw ModelError.nondeterminism(
            "the database gave two answers to "
                + (request == null ? "a statement" : request.show(true))
                + " after the same statements. It may depend on something that is neither a row nor"
                + " a sequence, such as the id of a transaction, or on a plan that changes");
      }
    }
  }

  private void restore(Content wanted) throws SQLException {
    sessions.closeAll();
    Content present = requireNonNull(engine.read(schema));
    for (int table = 0; table < schema.tables().size(); table++) {
      if (present.tableDigests[table] != wanted.tableDigests[table]) {
        touched.add(schema.tables().get(table));
      }
    }
    engine.restore(schema, present, wanted, touched);
    touched.clear();
  }

  @Override
  public void close() {
    sessions.disconnect();
    try {
      engine.close();
    } catch (SQLException e) {
      // A private server goes with this JVM. Behind a URL, the next run drops what is left.
    }
  }
}
