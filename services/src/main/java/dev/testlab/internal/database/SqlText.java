package dev.testlab.internal.database;

import dev.testlab.internal.codec.Secrets;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the words of a statement tell. Each answer errs on the side that keeps more in a state. Who
 * waits for whom is never guessed from here: the engine tells that.
 */
public final class SqlText {
  /** How the ids end that PostgreSQL draws for Testlab, which tells them from all others. */
  public static final String END_OF_IDS = "7e571ab0";

  private static final Pattern QUOTED =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|--[^\n]*+|/\\*.*?\\*/");

  private static final Pattern TIME =
      words(
          "(now|(?:transaction|statement|clock)_timestamp)\\s*\\(\\s*\\)|(current_(?:timestamp|date|time)|localtime(?:stamp)?)\\b(?:\\s*\\(\\s*(\\d?)\\s*\\))?");

  private static final Pattern RANDOM_ID =
      words("(gen_random_uuid|uuid_generate_v4|uuidv4|random_uuid|uuid)\\s*\\(\\s*\\)");
  private static final Pattern UNCONTROLLED =
      words(
          "(random|rand|secure_rand|gen_random_bytes|timeofday|uuid_generate_v1|uuidv7)\\s*\\(|(idle_in_transaction_session|idle_session|transaction)_timeout|(sysdate|systimestamp)\\b|^\\s*(refresh\\s+materialized|prepare\\s+transaction|listen)\\b");

  private static final Pattern TIME_LITERAL =
      Pattern.compile(
          "(?i)'(now|today|tomorrow|yesterday)'\\s*::|(timestamp(tz)?|date|zone)\\s+'(now|today|tomorrow|yesterday)'");
  private static final Pattern WAIT_LIMIT =
      words("(?<=\\bset\\s{1,9}(?:(?:local|session)\\s{1,9})?)(lock|statement)_timeout\\b");
  private static final Pattern WAIT_CLAUSE =
      words("(?<=\\bfor\\s{1,9}update\\s{1,9})wait\\s+[1-9][\\d.]*");

  private static final Pattern ORDINARY =
      Pattern.compile(
          "[\\s(]*(select|insert|update|delete|merge|with|values|table|show|savepoint|release|rollback\\s+to|set\\s+(local|transaction|constraints)|lock|truncate)\\b.*",
          Pattern.DOTALL);

  private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\(");

  /** The words that may come before a bracket in a statement which changes and locks nothing. */
  private static final Set<String> HARMLESS =
      Set.of(
          "select from where and or not in exists any all on as join using by when then else case between like union over filter having distinct values count sum min max avg coalesce nullif cast lower upper length abs round greatest least concat substring trim extract varchar numeric row_number array_agg string_agg now"
              .split(" ", -1));

  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  public final String sql;

  /**
   * In lower case, and as long as the statement, with blanks for literals, comments and quoted
   * names.
   */
  private final String bare;

  public SqlText(String sql) {
    this.sql = sql;
    char[] letters =
        QUOTED
            .matcher(sql)
            .replaceAll(
                quoted ->
                    (quoted.group().startsWith("\"") ? "_" : " ").repeat(quoted.group().length()))
            .toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.toLowerCase(letters[i]);
    }
    this.bare = new String(letters);
  }

  private static Pattern words(String regex) {
    return Pattern.compile("(?<![\\w.])(?:pg_catalog\\.|public\\.)?(?:" + regex + ")");
  }

  private static Pattern compiled(String regex) {
    return COMPILED.computeIfAbsent(regex, Pattern::compile);
  }

  boolean has(String regex) {
    return compiled(regex).matcher(bare).find();
  }

  /** Tells whether a name occurs in it, quoted or not. */
  public boolean mentions(String name) {
    return compiled("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(sql).find();
  }

  /** Tells whether it may read or write a column that it does not name. */
  public boolean mayHaveEveryColumn() {
    return has("(?<!\\()\\*|\\binto\\s+[^(]*?\\b(values|select)\\b|\\b(row_to_json|to_jsonb?)\\b");
  }

  boolean isQuery() {
    return has("^[\\s(]*select\\b") && !isSeveral();
  }

  boolean isSeveral() {
    return compiled(";\\s*[^\\s;]")
        .matcher(compiled("(?s)(\\$\\w*\\$).*?\\1").matcher(bare).replaceAll(""))
        .find();
  }

  /** Tells whether it is sure to change nothing and to lock no row. */
  boolean onlyReads() {
    return isQuery()
        && !has("\\b(for|into|nextval|final|new|old)\\b")
        && CALL.matcher(bare).results().allMatch(call -> HARMLESS.contains(call.group(1)));
  }

  /** Tells whether it may leave something in its session that outlasts the transaction. */
  boolean changesSession() {
    return !ORDINARY.matcher(bare).matches()
        || isSeveral()
        || has("\\b(set_config|setseed|temp|temporary)\\b|@\\w");
  }

  /** Tells whether it changes a setting for longer than its transaction. */
  boolean setsForSession() {
    return has("^\\s*set\\s+(?!local\\b|transaction\\b|constraints\\b)")
        || (has("\\bset_config\\b") && !has("\\bset_config\\b.*,\\s*true\\s*\\)"))
        || has("\\bset_config\\b.*,\\s*false\\s*\\)");
  }

  boolean readsTime() {
    return TIME.matcher(bare).find();
  }

  boolean drawsIds() {
    return RANDOM_ID.matcher(bare).find();
  }

  boolean limitsWaits() {
    return WAIT_LIMIT.matcher(bare).find() || WAIT_CLAUSE.matcher(bare).find();
  }

  /** Returns the words in it whose result Testlab cannot decide, if there are any. */
  Optional<String> uncontrolled() {
    return Stream.concat(UNCONTROLLED.matcher(bare).results(), TIME_LITERAL.matcher(sql).results())
        .findFirst()
        .map(found -> found.group().replace("(", "()").strip());
  }

  /**
   * Returns it with Testlab's functions for the time and for random ids, and with no real timers.
   */
  String controlled() {
    SortedMap<Integer, Map.Entry<Integer, String>> edits = new TreeMap<>(Comparator.reverseOrder());
    BiConsumer<Pattern, Function<MatchResult, String>> replace =
        (pattern, by) ->
            pattern
                .matcher(bare)
                .results()
                .forEach(
                    found -> edits.put(found.start(), Map.entry(found.end(), by.apply(found))));
    replace.accept(TIME, SqlText::timeFor);
    replace.accept(RANDOM_ID, found -> "testlab.random_id()");
    replace.accept(WAIT_CLAUSE, found -> "");
    StringBuilder text = new StringBuilder(sql);
    edits.forEach((start, edit) -> text.replace(start, edit.getKey(), edit.getValue()));
    return text.toString();
  }

  /** Tells whether all that it does is to limit waits, which a search does by a step instead. */
  boolean onlyLimitsWaits() {
    return WAIT_LIMIT.matcher(bare).find() && !isSeveral();
  }

  private static String timeFor(MatchResult found) {
    if (found.group(1) != null) {
      return found.group(1).matches("now|transaction.*")
          ? "testlab.now()"
          : "testlab.statement_time()";
    }
    String precision =
        found.group(3) == null || found.group(3).isEmpty() ? "" : "(" + found.group(3) + ")";
    String type =
        switch (found.group(2)) {
          case "current_timestamp" -> "timestamp" + precision + " with time zone";
          case "current_time" -> "time" + precision + " with time zone";
          case "current_date" -> "date";
          case "localtime" -> "time" + precision;
          default -> "timestamp" + precision;
        };
    return "cast(testlab.now() as " + type + ")";
  }

  /** Returns it on one line, with each parameter in its place. */
  public String show(List<String> parameters, boolean hidesLiterals) {
    StringBuilder text = new StringBuilder();
    Iterator<String> next = parameters.iterator();
    for (int i = 0; i < sql.length(); i++) {
      text.append(bare.charAt(i) == '?' && next.hasNext() ? next.next() : sql.substring(i, i + 1));
    }
    String line = text.toString().replaceAll("\\s+", " ").strip();
    return hidesLiterals
        ? line.replaceAll("'[^']*+'|(?<![\\w.])\\d[\\d.]*", Secrets.HIDDEN.show())
        : line;
  }
}
