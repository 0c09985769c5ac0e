package dev.testlab.internal.database;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.jvm.Threads;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scratch database on a PostgreSQL server: a private one, or the one behind the user's URL. */
final class Postgres implements Engine {
  /** Marks a database as one that Testlab may drop once no run holds the lock of its name. */
  private static final String MARK = "scratch database of Testlab";

  private static final String USERS = "n.nspname !~ '^(pg_|information_schema$|testlab$)'";

  private static final String FUNCTIONS =
      """
      create schema testlab;
      create function testlab.at(text) returns timestamptz stable language sql as $$
        select timestamptz '2000-01-01Z' + coalesce(nullif(current_setting($1, true), ''), '0')::bigint * interval '1 ms' $$;
      create function testlab.now() returns timestamptz stable language sql as $$ select testlab.at('testlab.began') $$;
      create function testlab.statement_time() returns timestamptz stable language sql as $$ select testlab.at('testlab.clock') $$;
      create function testlab.random_id() returns uuid volatile language sql as $$
        select overlay(overlay(overlay(set_config('testlab.seed', md5(current_setting('testlab.seed')), false)
          placing '4' from 13) placing '8' from 17) placing '%s' from 25)::uuid $$;
      """
          .formatted(SqlText.END_OF_IDS);

  /** The processes of its sessions. */
  final Set<Integer> processes = new HashSet<>();

  private final @Nullable PrivateServer server;
  private final String url;
  private final String database = "testlab_" + UUID.randomUUID().toString().replace("-", "");
  private final Connection owner;
  private final Connection observer;
  private final String name;

  /** Without a URL it takes the private server. */
  Postgres(String given) throws SQLException {
    server = given.isEmpty() ? PrivateServer.get() : null;
    url = server != null ? server.url : given;
    owner = connect(url);
    try {
      create();
      observer = connect();
      // Triggers and foreign keys must not act on rows that are put back.
      execute("set session_replication_role = replica; set lock_timeout = '1ms'; " + FUNCTIONS);
      name = "PostgreSQL " + texts("show server_version").get(0).replaceFirst(" .*", "");
    } catch (SQLException e) {
      Threads.create(this::dropQuietly).start();
      throw e;
    }
    countUsers(1);
  }

  private void create() throws SQLException {
    try (Statement statement = owner.createStatement()) {
      statement.execute("select pg_advisory_lock(hashtextextended('" + database + "', 0))");
      List<String> left = new ArrayList<>();
      try (ResultSet names =
          statement.executeQuery(
              "select datname from pg_database where datname ~ '^testlab_[0-9a-f]{32}$' and"
                  + " shobj_description(oid, 'pg_database') = '"
                  + MARK
                  + "'")) {
        while (server == null && names.next()) {
          left.add(names.getString(1));
        }
      }
      for (String other : left) {
        dropIfAbandoned(other, statement);
      }
      statement.execute("create database " + database + " template template0");
      statement.execute("comment on database " + database + " is '" + MARK + "'");
    }
  }

  private static void dropIfAbandoned(String other, Statement statement) throws SQLException {
    String key = "hashtextextended('" + other + "', 0)";
    // Advisory locks belong to one database, and another run may have come in through another.
    try (ResultSet held =
        statement.executeQuery(
            "select 1 from pg_locks where locktype = 'advisory' and (classid::bigint << 32 |"
                + " objid::bigint) = "
                + key)) {
      if (held.next()) {
        return;
      }
    }
    statement.execute("drop database if exists " + other + " with (force)");
  }

  Connection connect() throws SQLException {
    Matcher parts = Pattern.compile("(?s)(jdbc:postgresql:(?://[^/?]*/?)?)[^?]*(.*)").matcher(url);
    return connect(
        parts.replaceFirst(
            found ->
                Matcher.quoteReplacement(
                    found.group(1).replaceFirst("(//[^/]*)$", "$1/") + database + found.group(2))));
  }

  private Connection connect(String address) throws SQLException {
    Properties settings = new Properties();
    if (server != null) {
      settings.setProperty("password", server.password);
    }
    settings.setProperty("prepareThreshold", "0");
    settings.setProperty("ApplicationName", "testlab");
    // Testlab chooses the victim of a deadlock, and no real timer may end a statement.
    settings.setProperty(
        "options",
        "-c search_path=public -c deadlock_timeout=24d -c lock_timeout=0 -c statement_timeout=0 -c"
            + " idle_in_transaction_session_timeout=0");
    return DriverLoader.driver("postgresql").connect(address, settings);
  }

  /** Returns false if the server is not Testlab's own, and so its processes are left alone. */
  boolean signal(String signal, int process) {
    if (server != null) {
      server.signal(signal, process);
    }
    return server != null;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Connection observer() {
    return observer;
  }

  @Override
  public Session newSession() throws SQLException {
    Session session = new PostgresSession(this);
    processes.add(session.id());
    return session;
  }

  @Override
  public boolean knowsAllWaits() {
    return true;
  }

  @Override
  public boolean holdsWaiters() {
    return server != null;
  }

  @Override
  public List<String> sequences() throws SQLException {
    List<String> names =
        texts(
            "select format('%I.%I', nspname, relname) from pg_class c join pg_namespace n on n.oid"
                + " = relnamespace where relkind = 'S' and "
                + USERS
                + " order by 1");
    for (String sequence : names) {
      // Values that a session has cached could not be read or put back.
      execute("alter sequence " + sequence + " cache 1");
    }
    return names;
  }

  @Override
  public List<String> functions() throws SQLException {
    return texts(
        "select prosrc from pg_proc p join pg_namespace n on n.oid = pronamespace join pg_language"
            + " l on l.oid = prolang where lanname not in ('c', 'internal') and "
            + USERS);
  }

  @Override
  public String schemaDigest() throws SQLException {
    return texts(
            "select concat(relname, relnatts, relchecks, relhastriggers) from pg_class c join"
                + " pg_namespace n on n.oid = relnamespace where "
                + USERS
                + " union all select concat(attname, atttypid, atttypmod, attnotnull, atthasdef)"
                + " from pg_attribute join pg_class c on c.oid = attrelid join pg_namespace n on"
                + " n.oid = relnamespace where "
                + USERS
                + " union all select conname from pg_constraint join pg_namespace n on n.oid ="
                + " connamespace where "
                + USERS
                + " order by 1")
        + functions().stream().sorted().collect(joining());
  }

  /** All in one round trip. */
  @Override
  public @Nullable Content read(Schema schema) throws SQLException {
    StringBuilder sql = new StringBuilder("select 1");
    schema
        .tables()
        .forEach(
            table ->
                sql.append(
                    "; select "
                        + table.columnList(column -> true)
                        + " from only "
                        + table.quoted()
                        + " order by ctid"));
    schema
        .sequences()
        .forEach(
            sequence -> sql.append("; select last_value || ', ' || is_called from " + sequence));
    List<List<List<Content.Cell>>> results = new ArrayList<>();
    try (Statement statement = observer.createStatement()) {
      statement.execute(sql.toString());
      while (statement.getMoreResults()) {
        results.add(cells(statement.getResultSet()));
      }
    } catch (SQLException e) {
      if (DatabaseErrors.isLockTimeout(e)) {
        return null;
      }
      throw e;
    }
    int tables = schema.tables().size();
    return new Content(
        results.subList(0, tables),
        results.stream()
            .skip(tables)
            .map(rows -> String.valueOf(rows.get(0).get(0).text()))
            .toList());
  }

  private static List<List<Content.Cell>> cells(ResultSet result) throws SQLException {
    List<List<Content.Cell>> rows = new ArrayList<>();
    while (result.next()) {
      List<Content.Cell> row = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(new Content.Cell(result.getString(column), null));
      }
      rows.add(row);
    }
    return rows;
  }

  /** Only TRUNCATE leaves no dead rows, whose places later rows could take in any order. */
  @Override
  public void restore(Schema schema, Content present, Content wanted, Set<Schema.Table> tables)
      throws SQLException {
    Set<Schema.Table> emptied = new LinkedHashSet<>(tables);
    for (int known = 0; known < emptied.size(); ) {
      known = emptied.size();
      Set<String> names = emptied.stream().map(Schema.Table::name).collect(Collectors.toSet());
      schema.tables().stream()
          .filter(table -> !Collections.disjoint(table.parents(), names))
          .forEach(emptied::add);
    }
    StringBuilder sql = new StringBuilder("set local lock_timeout = 0");
    if (!emptied.isEmpty()) {
      sql.append("; truncate ")
          .append(emptied.stream().map(Schema.Table::quoted).collect(joining(", ")));
    }
    for (Schema.Table table : emptied) {
      List<List<Content.Cell>> rows = wanted.tables.get(schema.tables().indexOf(table));
      if (!rows.isEmpty()) {
        sql.append(
            "; insert into "
                + table.quoted()
                + " ("
                + table.columnList(column -> !column.isComputed())
                + ") overriding system value values ");
        sql.append(rows.stream().map(row -> literals(table, row)).collect(joining(", ")));
      }
    }
    for (int i = 0; i < schema.sequences().size(); i++) {
      if (!present.sequences.get(i).equals(wanted.sequences.get(i))) {
        sql.append(
            "; select setval("
                + literal(schema.sequences().get(i))
                + ", "
                + wanted.sequences.get(i)
                + ")");
      }
    }
    try (Statement statement = observer.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql.toString());
    }
  }

  private static String literals(Schema.Table table, List<Content.Cell> row) {
    return IntStream.range(0, row.size())
        .filter(i -> !table.columns().get(i).isComputed())
        .mapToObj(i -> literal(row.get(i).text()))
        .collect(joining(", ", "(", ")"));
  }

  private static String literal(@Nullable String text) {
    return text == null ? "null" : "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  private void drop() throws SQLException {
    try (owner;
        Statement statement = owner.createStatement()) {
      statement.execute("drop database if exists " + database + " with (force)");
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      observer.close();
    } finally {
      countUsers(-1);
      if (server == null) {
        drop();
      } else {
        // Dropping waits for every process of the server, and another database may have one
        // stopped.
        Threads.create(this::dropQuietly).start();
      }
    }
  }

  private void dropQuietly() {
    try {
      drop();
    } catch (SQLException e) {
      // The server has gone, and the database with it.
    }
  }

  private void countUsers(int more) {
    if (server != null) {
      server.users.addAndGet(more);
    }
  }
}
