package dev.testlab.internal.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.PerClass;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An H2 database in this JVM's memory, in PostgreSQL mode. */
final class H2 implements Engine {
  private static final AtomicLong COUNT = new AtomicLong();

  /** No real timer may end a wait, and a large object must outlive the transaction that read it. */
  private static final String SETTINGS =
      ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH;DB_CLOSE_ON_EXIT=FALSE;LOCK_TIMEOUT=2000000000;MAX_LENGTH_INPLACE_LOB=100000000;TRACE_LEVEL_SYSTEM_OUT=0";

  /** By name and number of parameters. */
  private static final ClassValue<Map<String, Method>> METHODS =
      new PerClass<>(
          type ->
              Stream.of(type.getMethods())
                  .collect(
                      Collectors.toMap(
                          method -> method.getName() + method.getParameterCount(),
                          method -> method,
                          (one, other) -> one)));

  private final String url = "jdbc:h2:mem:testlab" + COUNT.incrementAndGet() + SETTINGS;
  private final Connection observer;
  private final String name;

  // H2's own objects. Through SQL, reading a sequence takes a millisecond, and setting one or
  // turning foreign keys off makes H2 parse every statement anew.

  private final Object database;
  private final SortedMap<Integer, Object> sequences = new TreeMap<>();

  H2() throws SQLException {
    observer = connect();
    database = ask(ask(observer, "getSession"), "getDatabase");
    name = "H2 " + texts("select h2version()").get(0);
    execute("create schema testlab");
    String hooks = H2Hooks.class.getName();
    execute("create alias testlab.\"now\" for '" + hooks + ".now'");
    execute("create alias testlab.statement_time for '" + hooks + ".statementTime'");
    execute("create alias testlab.random_id for '" + hooks + ".randomId'");
  }

  Connection connect() throws SQLException {
    return DriverLoader.driver("h2").connect(url, new Properties());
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
    return new H2Session(this);
  }

  @Override
  public boolean knowsAllWaits() {
    return false;
  }

  @Override
  public boolean holdsWaiters() {
    return true;
  }

  /** Those behind identity columns have random names, so each is known by its number. */
  @Override
  public List<String> sequences() {
    for (Object schema : (Collection<?>) ask(database, "getAllSchemas")) {
      for (Object sequence : (Collection<?>) ask(schema, "getAllSequences")) {
        sequences.put((Integer) ask(sequence, "getId"), sequence);
      }
    }
    return sequences.keySet().stream().map(String::valueOf).toList();
  }

  private static Object ask(Object object, String getter) {
    return requireNonNull(call(object, getter));
  }

  private static @Nullable Object call(
      Object object, String method, @Nullable Object... arguments) {
    return JdkAccess.call(
        requireNonNull(METHODS.get(object.getClass()).get(method + arguments.length), method),
        object,
        arguments);
  }

  @Override
  public List<String> functions() {
    return List.of();
  }

  @Override
  public String schemaDigest() throws SQLException {
    return texts("script nodata nosettings").stream()
        .filter(line -> line.matches("(?s)(CREATE|ALTER).*") && !line.startsWith("CREATE USER"))
        .map(line -> line.replaceAll(" RESTART WITH \\d+| SELECTIVITY \\d+", ""))
        .sorted()
        .collect(joining());
  }

  @Override
  public Content read(Schema schema) throws SQLException {
    List<List<List<Content.Cell>>> tables = new ArrayList<>();
    for (Schema.Table table : schema.tables()) {
      List<List<Content.Cell>> rows = new ArrayList<>();
      try (Statement statement = observer.createStatement();
          ResultSet result =
              statement.executeQuery(
                  "select "
                      + table.columnList(column -> true)
                      + " from "
                      + table.quoted()
                      + " order by _rowid_")) {
        // H2's own values go back in without any conversion.
        Method internal = JdkAccess.method(result.getClass(), "getInternal", int.class);
        while (result.next()) {
          List<Content.Cell> row = new ArrayList<>();
          for (int column = 1; column <= table.columns().size(); column++) {
            String text =
                result.getObject(column) instanceof byte[] bytes
                        && !result.getMetaData().getColumnTypeName(column).equals("JSON")
                    ? Invocation.textOf(bytes)
                    : result.getString(column);
            row.add(new Content.Cell(text, JdkAccess.call(internal, result, column)));
          }
          rows.add(row);
        }
      }
      tables.add(rows);
    }
    return new Content(
        tables,
        sequences.values().stream()
            .map(sequence -> ask(sequence, "getBaseValue").toString())
            .toList());
  }

  @Override
  public void restore(Schema schema, Content present, Content wanted, Set<Schema.Table> tables)
      throws SQLException {
    call(database, "setReferentialIntegrity", false);
    for (int i = 0; i < schema.tables().size(); i++) {
      // H2 leaves no trace of a row that was rolled back, so only tables that differ count.
      if (present.tableDigests[i] != wanted.tableDigests[i]) {
        fill(schema.tables().get(i), wanted.tables.get(i));
      }
    }
    call(database, "setReferentialIntegrity", true);
    Iterator<String> positions = wanted.sequences.iterator();
    for (Object sequence : sequences.values()) {
      call(sequence, "modify", Long.valueOf(positions.next()), null, null, null, null, null, null);
    }
  }

  private void fill(Schema.Table table, List<List<Content.Cell>> rows) throws SQLException {
    execute("delete from " + table.quoted());
    String places =
        table.columns().stream()
            .filter(column -> !column.isComputed())
            .map(column -> "?")
            .collect(joining(", "));
    try (PreparedStatement insert =
        observer.prepareStatement(
            "insert into "
                + table.quoted()
                + " ("
                + table.columnList(column -> !column.isComputed())
                + ") overriding system value values ("
                + places
                + ")")) {
      for (List<Content.Cell> row : rows) {
        for (int column = 0, place = 1; column < row.size(); column++) {
          if (!table.columns().get(column).isComputed()) {
            insert.setObject(place++, row.get(column).stored());
          }
        }
        insert.executeUpdate();
      }
    }
  }

  @Override
  public void close() throws SQLException {
    execute("shutdown immediately");
  }
}
