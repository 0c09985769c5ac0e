package dev.testlab.internal.database;

import static java.util.stream.Collectors.joining;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The tables and sequences of a database, which calls cannot change. */
public record Schema(List<Table> tables, List<String> sequences) {
  private static final Set<String> OWN_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "testlab");

  /**
   * One column.
   *
   * @param isComputed whether its value follows from the other columns
   * @param idOf the table whose generated ids it holds, itself or by a foreign key; or else empty
   */
  public record Column(String name, boolean isComputed, String idOf) {}

  /** {@code parents} are the names of the tables that its foreign keys refer to. */
  public record Table(String schema, String name, List<Column> columns, Set<String> parents) {
    String quoted() {
      return quote(schema) + "." + quote(name);
    }

    String columnList(Predicate<Column> wanted) {
      return columns.stream()
          .filter(wanted)
          .map(column -> quote(column.name()))
          .collect(joining(", "));
    }
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static Schema of(Engine engine) throws SQLException {
    DatabaseMetaData catalog = engine.observer().getMetaData();
    List<String> sequences = engine.sequences();
    List<Table> tables = new ArrayList<>();
    for (List<String> table :
        rows(
            catalog.getTables(null, null, "%", new String[] {"TABLE", "BASE TABLE"}),
            "TABLE_SCHEM",
            "TABLE_NAME")) {
      if (!OWN_SCHEMAS.contains(table.get(0).toLowerCase(Locale.ROOT))) {
        tables.add(table(catalog, table.get(0), table.get(1), !sequences.isEmpty()));
      }
    }
    return new Schema(tables, sequences);
  }

  private static Table table(
      DatabaseMetaData catalog, String schema, String name, boolean hasSequences)
      throws SQLException {
    List<List<String>> references =
        rows(catalog.getImportedKeys(null, schema, name), "FKCOLUMN_NAME", "PKTABLE_NAME");
    Map<String, String> keys = new HashMap<>();
    List<List<String>> primary = rows(catalog.getPrimaryKeys(null, schema, name), "COLUMN_NAME");
    if (primary.size() == 1) {
      keys.put(primary.get(0).get(0), name);
    }
    references.forEach(reference -> keys.put(reference.get(0), reference.get(1)));
    List<Column> columns = new ArrayList<>();
    for (List<String> column :
        rows(
            catalog.getColumns(null, schema, name, "%"),
            "COLUMN_NAME",
            "TABLE_NAME",
            "IS_GENERATEDCOLUMN",
            "IS_AUTOINCREMENT",
            "COLUMN_DEF",
            "TYPE_NAME")) {
      // The name was taken as a pattern, in which an underscore is any letter.
      if (column.get(1).equals(name)) {
        boolean isId =
            column.get(3).equals("YES")
                || column.get(4).matches("(?i).*next ?val.*")
                || (hasSequences
                    && keys.containsKey(column.get(0))
                    && column.get(5).matches("(?i).*int.*"));
        columns.add(
            new Column(
                column.get(0),
                column.get(2).equals("YES"),
                isId ? keys.getOrDefault(column.get(0), name + "." + column.get(0)) : ""));
      }
    }
    return new Table(
        schema,
        name,
        columns,
        references.stream().map(reference -> reference.get(1)).collect(Collectors.toSet()));
  }

  private static List<List<String>> rows(ResultSet result, String... columns) throws SQLException {
    try (result) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (String column : columns) {
          row.add(Objects.toString(result.getString(column), ""));
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
