package dev.testlab.internal.database;

import dev.testlab.internal.jvm.Learned;
import dev.testlab.internal.model.ModelError;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the schema and the statements so far tell about the hidden effects of a request. */
public final class SchemaFacts {
  /** Some statement reads the time, so it matters when each transaction begins. */
  public static final String TIME = "database-time";

  private static final String ADVISORY_LOCKS = "advisory-locks";

  /** Some statement locks whole tables, so even a plain read is in its way. */
  private static final String TABLE_LOCKS = "table-locks";

  /** Some statement reads what an earlier one has left in the session. */
  private static final String SESSION_VALUES = "session-values";

  /** Some statement changes a setting of its session, which a pool hands on. */
  private static final String SESSION_SETTINGS = "session-settings";

  private static final Pattern TABLE =
      Pattern.compile(
          "(?is)\\s*(?:create|alter)\\s+(?:\\w+\\s+)?table\\s+(?:if\\s+(?:not\\s+)?exists\\s+)?(?:only\\s+)?(?:\\S+?\\.)?\"?(\\w+).*");

  /** Stands for every table, where a function or view may be what reads the time or draws an id. */
  private static final String ANY = "";

  private record Needs(boolean time, boolean ids) {}

  /** A search meets each request in many states. */
  private final IdentityHashMap<SqlRequest, Needs> admitted = new IdentityHashMap<>();

  private final Learned learned;
  private final Set<String> timedTables = new HashSet<>();
  private final Set<String> randomTables = new HashSet<>();
  private boolean hasViews;
  private boolean hasFunctions;
  private boolean functionsLock;
  private boolean functionsUseSession;
  private boolean isFixed;

  SchemaFacts(Learned learned) {
    this.learned = learned;
  }

  /** Takes note of a statement that runs before the first step. */
  void study(SqlText text) {
    if (text.has("^\\s*(create|alter)\\b")
        && !text.has("flyway_schema_history|databasechangelog")
        && !text.mentions("flyway_schema_history")) {
      Matcher table = TABLE.matcher(text.sql);
      String name = table.matches() && !text.has(";\\s*\\S") ? table.group(1) : ANY;
      timedTables.addAll(text.readsTime() ? List.of(name) : List.of());
      randomTables.addAll(text.drawsIds() ? List.of(name) : List.of());
      hasViews |= text.has("\\b(view|policy)\\b");
      requireControl(text, "the schema");
    }
  }

  /** The schema is complete. */
  void fix(List<String> functions) {
    isFixed = true;
    hasFunctions = !functions.isEmpty();
    for (String source : functions) {
      SqlText text = new SqlText(source);
      requireControl(text, "a function of the schema");
      if (text.readsTime() || text.drawsIds()) {
        throw new ModelError(
            "a function of the schema reads the time or draws an id where Testlab cannot replace"
                + " it; put its body between $$ and not between quotes");
      }
      functionsLock |= text.has("advisory");
      functionsUseSession |=
          text.has(
              "\\b(set_config|currval|lastval|temp|temporary|execute|lock|truncate)\\b|(^|;|\\b(begin|then|else|loop))\\s*set\\s");
    }
  }

  private static void requireControl(SqlText text, String who) {
    text.uncontrolled()
        .ifPresent(
            words -> {
              throw new ModelError(
                  who
                      + " uses "
                      + words
                      + ", which Testlab cannot control. For a value, use now() or"
                      + " gen_random_uuid(), or pass a parameter");
            });
  }

  /** Refuses what cannot be controlled, and begins the search again if it assumed too little. */
  public void admit(SqlRequest request, Supplier<String> sender) {
    if (admitted.containsKey(request)) {
      return;
    }
    String who = sender.get();
    List<String> news = new ArrayList<>();
    for (SqlText text : request.texts) {
      requireControl(text, who);
      if (text.isSeveral()) {
        throw new ModelError(
            who
                + " sends several statements as one text, and Testlab cannot run another call"
                + " between them; send them one by one, or as a batch");
      }
      news.addAll(text.readsTime() ? List.of(TIME) : List.of());
      news.addAll(text.setsForSession() ? List.of(SESSION_SETTINGS) : List.of());
      news.addAll(
          text.has("advisory_(lock|try)|try_advisory_lock") ? List.of(ADVISORY_LOCKS) : List.of());
      news.addAll(text.has("(^|;)\\s*(lock|truncate)\\b") ? List.of(TABLE_LOCKS) : List.of());
      news.addAll(
          text.has("\\b(currval|lastval|scope_identity|last_insert_id)\\b|current value")
              ? List.of(SESSION_VALUES)
              : List.of());
    }
    news.removeIf(learned::has);
    if (!news.isEmpty()) {
      throw learned.add(
          news, "a statement makes more of a database's state matter: " + String.join(", ", news));
    }
    admitted.put(request, needsOf(request));
  }

  public boolean readsTime(SqlRequest request) {
    return needsOf(request).time();
  }

  public boolean drawsIds(SqlRequest request) {
    return needsOf(request).ids();
  }

  private Needs needsOf(SqlRequest request) {
    Needs known = admitted.get(request);
    return known != null
        ? known
        : new Needs(
            request.any(text -> text.readsTime() || reaches(text, timedTables)),
            request.any(text -> text.drawsIds() || reaches(text, randomTables)));
  }

  private boolean reaches(SqlText text, Set<String> tables) {
    if (tables.isEmpty() || (text.onlyReads() && !hasViews)) {
      return false;
    }
    return tables.contains(ANY)
        || hasFunctions
        || (text.has("\\b(insert|merge|default|update)\\b")
            && (hasViews || tables.stream().anyMatch(text::mentions)));
  }

  /** Tells whether a transaction may later read the time at which it began. */
  public boolean isTimed() {
    return learned.has(TIME) || !timedTables.isEmpty();
  }

  /** Tells whether a session that has no transaction may hold what its next user would notice. */
  public boolean mattersInPool(DatabaseState.Slot slot) {
    return !slot.keepsState() || hasAdvisoryLocks() || learned.has(SESSION_SETTINGS);
  }

  boolean hasAdvisoryLocks() {
    return !isFixed || functionsLock || learned.has(ADVISORY_LOCKS);
  }

  boolean changesSession(SqlRequest request) {
    return request.any(SqlText::changesSession)
        || functionsUseSession
        || learned.has(SESSION_VALUES);
  }

  /** Tells whether a request leaves its database as it was, if it succeeds without a wait. */
  boolean leavesNoTrace(SqlRequest request, DatabaseState.@Nullable Slot slot) {
    return request.kind == SqlRequest.Kind.STATEMENT
        && request.mode.isolation() == Connection.TRANSACTION_READ_COMMITTED
        && !request.any(text -> !text.onlyReads())
        && !changesSession(request)
        && !(hasViews && hasFunctions)
        && (slot == null
            ? request.mode.autoCommit() || !isTimed()
            : slot.isPlain()
                && !slot.keepsState()
                && (slot.inTransaction() || request.mode.autoCommit()))
        && (request.mode.autoCommit() || !learned.has(TABLE_LOCKS));
  }
}
