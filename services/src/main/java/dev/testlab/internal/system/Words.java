package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.calls.PortReply;
import dev.testlab.internal.calls.Position;
import dev.testlab.internal.calls.Request;
import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.database.Content;
import dev.testlab.internal.database.DatabaseState;
import dev.testlab.internal.database.Invocation;
import dev.testlab.internal.database.Schema;
import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.model.TimeRules;
import dev.testlab.internal.node.Simulation;
import dev.testlab.internal.node.Turn;
import dev.testlab.internal.system.Declarations.DatabaseSpec;
import dev.testlab.internal.system.Declarations.DependencySpec;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the steps and states of services for a trace, without what is redacted. */
final class Words {
  static final String CLOCK = "(clock)";

  private final Parts parts;
  private final IdentityHashMap<Position, Turn> turns = new IdentityHashMap<>();
  private final IdentityHashMap<Request, String> requests = new IdentityHashMap<>();

  Words(Parts parts) {
    this.parts = parts;
  }

  Turn turnOf(Task task) {
    return turns.computeIfAbsent(
        task.at(),
        at -> new Turn(task.name(), at.request == null ? "begins" : of(at.request), at.line));
  }

  String of(Request request) {
    return requests.computeIfAbsent(request, this::tell);
  }

  private String tell(Request request) {
    if (request instanceof Request.Sql sql) {
      return (parts.databases.size() > 1
              ? parts.declared.databases.get(sql.database()).name + ": "
              : "")
          + sql.sql().show(isRedacted(sql));
    } else if (request instanceof Request.Port port) {
      Object[] arguments = argumentsOf(port);
      // Secrets that only this run knows are hidden when its trace is written.
      Secrets secrets = parts.jvm.secrets.forNewRun();
      return IntStream.range(0, arguments.length)
          .mapToObj(
              i ->
                  (isRedacted(port, i)
                          ? Secrets.HIDDEN
                          : parts.codec.describe(arguments[i], secrets))
                      .show())
          .collect(
              joining(
                  ", ",
                  parts.declared.dependencies.get(port.dependency()).name
                      + "."
                      + port.method().getName()
                      + "(",
                  ")"));
    }
    return request instanceof Request.Local local ? local.words() : "answers";
  }

  private Object[] argumentsOf(Request.Port port) {
    return (Object[]) requireNonNull(parts.decode(port.arguments()));
  }

  private boolean isRedacted(Request.Port port, int argument) {
    Set<String> redacted = parts.declared.dependencies.get(port.dependency()).redacted;
    String method = port.method().getName();
    return redacted.contains(method) || redacted.contains(method + "." + (argument + 1));
  }

  /** A statement that names no column of the table may still have a value of each. */
  private boolean isRedacted(Request.Sql sql) {
    return parts.declared.databases.get(sql.database()).redacted.stream()
        .anyMatch(
            place ->
                sql.sql().texts.stream()
                    .anyMatch(
                        text ->
                            text.mentions(place.get(1))
                                || (text.mentions(place.get(0)) && text.mayHaveEveryColumn())));
  }

  void requireRedactedColumns(int database) {
    DatabaseSpec spec = parts.declared.databases.get(database);
    List<String> known = new ArrayList<>();
    for (Schema.Table table : parts.databases.get(database).schema().tables()) {
      table
          .columns()
          .forEach(
              column -> known.add((table.name() + "." + column.name()).toLowerCase(Locale.ROOT)));
    }
    for (List<String> place : spec.redacted) {
      String name = String.join(".", place);
      if (!known.contains(name)) {
        throw new InputException(
            "the database "
                + spec.name
                + " has no column "
                + name
                + " to redact."
                + Suggestions.didYouMean(name, known));
      }
    }
  }

  void noteSecrets(Request.Port port, Simulation.Step step) {
    if (!parts.declared.dependencies.get(port.dependency()).redacted.isEmpty()) {
      Object[] arguments = argumentsOf(port);
      IntStream.range(0, arguments.length)
          .filter(i -> arguments[i] != null && isRedacted(port, i))
          .forEach(i -> step.noteSecret(arguments[i]));
    }
  }

  /**
   * Which parameter goes into which column is not known, so each counts unless it is in an open
   * one.
   */
  void noteSecrets(Request.Sql sql, SystemState state, Simulation.Step step) {
    if (isRedacted(sql)) {
      Set<@Nullable String> open = new HashSet<>();
      forEachCell(
          sql.database(),
          state,
          (text, isSecret) -> {
            if (isSecret) {
              step.noteSecret(text);
            } else {
              open.add(text);
            }
          });
      sql.sql().parameters().stream()
          .filter(Objects::nonNull)
          .map(Invocation::textOf)
          .filter(text -> !open.contains(text))
          .forEach(step::noteSecret);
    }
  }

  private void forEachCell(int database, SystemState state, BiConsumer<String, Boolean> action) {
    List<Schema.Table> tables = parts.databases.get(database).schema().tables();
    for (int table = 0; table < tables.size(); table++) {
      for (List<Content.Cell> row : state.databases[database].committed.tables.get(table)) {
        for (int column = 0; column < row.size(); column++) {
          String text = row.get(column).text();
          if (text != null) {
            action.accept(text, isRedacted(database, tables.get(table), column));
          }
        }
      }
    }
  }

  private boolean isRedacted(int database, Schema.Table table, int column) {
    return parts
        .declared
        .databases
        .get(database)
        .redacted
        .contains(
            List.of(
                table.name().toLowerCase(Locale.ROOT),
                table.columns().get(column).name().toLowerCase(Locale.ROOT)));
  }

  static String ownerOf(SystemState.SessionKey session) {
    return session
        .name()
        .replaceFirst("/\\d+$", "")
        .replaceFirst("(.*)/late \\d+$", "the late request of $1")
        .replaceFirst("^" + SystemState.SessionKey.POOLED + ".*", "a connection in the pool")
        .replaceFirst("(.*)/left open \\d+$", "a connection that $1 left open");
  }

  Map<String, Value> describe(SystemState state, Secrets secrets) {
    Map<String, Value> fields = new LinkedHashMap<>();
    for (Task task : state.tasks.values()) {
      fields.put(task.name(), new Value.Text(progressOf(task, state)));
    }
    for (Declarations.CallSpec call : parts.declared.calls) {
      Ending ending = state.endings[call.index];
      if (ending != null) {
        fields.put(call.name, new Value.Text(tell(ending, state, secrets)));
      }
    }
    fields.values().removeIf(new Value.Text("")::equals);
    for (DatabaseSpec database : parts.declared.databases) {
      fields.put(database.name, new Value.Symbol(parts.databases.get(database.index).engineName()));
      addTables(database, state, fields, secrets);
    }
    for (DependencySpec dependency : parts.declared.dependencies) {
      Value fake = parts.codec.describe(state.stateOf(dependency), secrets);
      if (fake instanceof Value.Struct struct) {
        struct
            .fields()
            .forEach(
                (field, value) ->
                    fields.put(
                        dependency.name + "." + field,
                        value instanceof Value.Text text ? new Value.Symbol(text.text()) : value));
      } else {
        fields.put(dependency.name, fake);
      }
    }
    if (state.clockMillis > 0) {
      fields.put(CLOCK, new Value.Symbol(TimeRules.show(state.clockMillis)));
    }
    return fields;
  }

  private void addTables(
      DatabaseSpec database, SystemState state, Map<String, Value> fields, Secrets secrets) {
    forEachCell(
        database.index,
        state,
        (text, isSecret) -> {
          if (isSecret) {
            secrets.remember(text);
          }
        });
    List<Schema.Table> tables = parts.databases.get(database.index).schema().tables();
    for (int index = 0; index < tables.size(); index++) {
      Schema.Table table = tables.get(index);
      if (!table.name().matches("(?i)flyway_schema_history|databasechangelog.*")) {
        List<Value> rows = new ArrayList<>();
        for (List<Content.Cell> row : state.databases[database.index].committed.tables.get(index)) {
          rows.add(
              new Value.Sequence(
                  IntStream.range(0, row.size())
                      .mapToObj(
                          column ->
                              isRedacted(database.index, table, column)
                                  ? Secrets.HIDDEN
                                  : cellOf(row.get(column)))
                      .toList()));
        }
        rows.sort(Value.ORDER);
        fields.put(
            (parts.databases.size() > 1 ? database.name + "." : "table ") + table.name(),
            new Value.Sequence(rows));
      }
    }
  }

  private static Value cellOf(Content.Cell cell) {
    return cell.text() == null ? new Value.Literal("null") : new Value.Text(cell.text());
  }

  private String progressOf(Task task, SystemState state) {
    Position at = task.at();
    DatabaseState.Slot waiting = state.slotOf(task);
    if (waiting != null && at.request instanceof Request.Sql sql) {
      String blockers =
          state.sessions.entrySet().stream()
              .filter(
                  session ->
                      session.getKey().database() == sql.database()
                          && waiting.blockers().contains(session.getValue()))
              .map(session -> ownerOf(session.getKey()))
              .collect(joining(" and "));
      return "waits for " + (blockers.isEmpty() ? "a lock" : blockers);
    } else if (state.logs[task.app()] != null
        && at.request instanceof Request.Local
        && state.options.stream()
            .noneMatch(option -> task.equals(option.task()) && !option.timesOut())
        && task.hasBegun()) {
      return "waits at " + at.line;
    } else if (!task.hasBegun()) {
      int failed = state.count("attempts " + task.name());
      return failed == 0 ? "" : "is to make attempt " + (failed + 1);
    }
    while (at.before != null && at.before.request != null && !at.before.request.isStep()) {
      at = at.before;
    }
    return answerAt(at);
  }

  private String answerAt(Position at) {
    Request asked = at.before == null ? null : at.before.request;
    if (at.reply.value() instanceof SqlReply reply && asked instanceof Request.Sql sql) {
      return !isRedacted(sql) || reply.summary().matches("changes \\d+ rows?|gets no row")
          ? reply.summary()
          : reply.error() != null
              ? "fails with " + reply.error().getSQLState()
              : "gets " + Secrets.HIDDEN.show();
    } else if (at.reply.value() instanceof PortReply reply) {
      Object value = reply.bytes() == null ? null : parts.decode(reply.bytes());
      return reply.bytes() == null
          ? "times out"
          : value == null
              ? ""
              : "gets "
                  + (value instanceof Throwable thrown
                      ? nameOf(thrown)
                      : parts.codec.describe(value, parts.jvm.secrets.forNewRun()).show());
    }
    return "";
  }

  private String tell(Ending ending, SystemState state, Secrets secrets) {
    Throwable thrown = ending.thrown();
    if (ending.hasReturned()) {
      Object value = state.valueOf(ending);
      return "returns" + (value == null ? "" : " " + parts.codec.describe(value, secrets).show());
    }
    return thrown == null ? "is cut off by the crash" : "throws " + nameOf(thrown);
  }

  /** A database's message has ids that differ from run to run, and may quote a redacted value. */
  static String nameOf(Throwable thrown) {
    return thrown.getClass().getSimpleName()
        + Throwables.chainOf(thrown).stream()
            .flatMap(
                link ->
                    link instanceof SQLException failure
                        ? Stream.of(" (SQL state " + failure.getSQLState() + ")")
                        : Stream.empty())
            .findFirst()
            .orElse(
                thrown.getMessage() == null
                    ? ""
                    : ": " + thrown.getMessage().replaceAll("@\\p{XDigit}{5,}", ""));
  }
}
