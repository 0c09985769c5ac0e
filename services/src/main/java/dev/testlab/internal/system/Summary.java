package dev.testlab.internal.system;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.codec.Value;
import dev.testlab.internal.database.Content;
import dev.testlab.internal.database.Schema;
import dev.testlab.internal.database.SqlText;
import dev.testlab.internal.heap.RandomIds;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a run has ended, for {@code asIfSerial}: the rows, the dependencies, and what each call gave.
 * Two are alike if a renaming of the generated ids makes them equal. Times may differ by as much as
 * the clock has moved.
 */
final class Summary {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** A date with a time, or milliseconds since 1970 near the start of Testlab's clock. */
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)["
              + " T](\\d\\d):(\\d\\d)(?::(\\d\\d(?:\\.\\d+)?))?|\\b9[4-9]\\d{10}\\b");

  private static final String PLAIN = "";
  private static final String UUIDS = "(uuids)";
  private static final String TIMES = "(times)";

  /**
   * @param space where it is a generated id; {@link #PLAIN} if it is none
   * @param mayBeId the name of its place, if that could hold an id though the schema does not say
   *     so
   */
  private record Token(String text, String space, String mayBeId) {}

  final SystemState state;

  /** Each is a table, a dependency or a call, and has its items in no order. */
  private final List<List<List<Token>>> groups = new ArrayList<>();

  /** The values that the databases start with, which no run has generated. */
  private final Set<String> given = new HashSet<>();

  Summary(SystemState state, Set<Declarations.CallSpec> leftOut) {
    this.state = state;
    Parts parts = state.parts;
    for (int database = 0; database < state.databases.length; database++) {
      addTables(database, state);
    }
    Secrets none = new Secrets(field -> false);
    for (Declarations.DependencySpec dependency : parts.declared.dependencies) {
      groups.add(List.of(tokensOf(parts.codec.describe(state.stateOf(dependency), none), "")));
    }
    for (Declarations.CallSpec call : parts.declared.calls) {
      Ending ending = requireNonNull(state.endings[call.index]);
      if (!leftOut.contains(call)) {
        Throwable thrown = ending.thrown();
        groups.add(
            List.of(
                tokensOf(
                    thrown != null
                        ? new Value.Symbol(thrown.getClass().getName())
                        : parts.codec.describe(state.valueOf(ending), none),
                    "id returned")));
      }
    }
  }

  private void addTables(int database, SystemState state) {
    List<Schema.Table> tables = state.parts.databases.get(database).schema().tables();
    Content first = requireNonNull(state.parts.first).databases[database].committed;
    for (int table = 0; table < tables.size(); table++) {
      for (List<Content.Cell> row : first.tables.get(table)) {
        for (int column = 0; column < row.size(); column++) {
          given.add(String.valueOf(row.get(column).text()));
          given.add(
              database
                  + tables.get(table).columns().get(column).idOf()
                  + " "
                  + row.get(column).text());
        }
      }
    }
    for (int table = 0; table < tables.size(); table++) {
      List<List<Token>> rows = new ArrayList<>();
      for (List<Content.Cell> row : state.databases[database].committed.tables.get(table)) {
        List<Token> tokens = new ArrayList<>();
        for (int column = 0; column < row.size(); column++) {
          Schema.Column kind = tables.get(table).columns().get(column);
          String text = row.get(column).text();
          if (text != null
              && !kind.idOf().isEmpty()
              && !given.contains(database + kind.idOf() + " " + text)) {
            tokens.add(new Token(text, database + kind.idOf(), ""));
          } else {
            add(
                text == null ? "\0" : text,
                namesAnId(kind.name()) && kind.idOf().isEmpty() ? kind.name() : "",
                tokens);
          }
        }
        rows.add(tokens);
      }
      groups.add(rows);
    }
  }

  private static boolean namesAnId(String name) {
    return name.matches("(.*_)?ids?|.*Ids?");
  }

  private List<Token> tokensOf(Value value, String place) {
    List<Token> tokens = new ArrayList<>();
    if (value instanceof Value.Struct struct) {
      add(struct.type(), "", tokens);
      struct
          .fields()
          .forEach(
              (field, part) ->
                  tokens.addAll(
                      tokensOf(
                          part,
                          namesAnId(field) || !(part instanceof Value.Literal) ? field : "")));
    } else if (value.parts().isEmpty()) {
      add(value.show(), value instanceof Value.Literal ? place : "", tokens);
    } else {
      add("[" + value.parts().size(), "", tokens);
      value.parts().forEach(part -> tokens.addAll(tokensOf(part, place)));
    }
    return tokens;
  }

  private void add(String text, String mayBeId, List<Token> tokens) {
    String rest =
        given.contains(text)
            ? text
            : TIME.matcher(text)
                .replaceAll(
                    time -> {
                      tokens.add(new Token(String.valueOf(millisOf(time)), TIMES, ""));
                      return "(time)";
                    });
    Matcher ids = UUID_TEXT.matcher(rest);
    rest =
        ids.replaceAll(
            id -> {
              if (!(RandomIds.isOne(id.group()) || id.group().endsWith(SqlText.END_OF_IDS))
                  || given.contains(id.group())) {
                return id.group();
              }
              tokens.add(new Token(id.group(), UUIDS, ""));
              return "(uuid)";
            });
    tokens.add(new Token(rest, PLAIN, rest.matches("\\d+") ? mayBeId : ""));
  }

  /** Adds the parts up, since a text that only looks like a date may have a thirteenth month. */
  private static long millisOf(MatchResult time) {
    if (time.group(1) == null) {
      return Long.parseLong(time.group());
    }
    IntUnaryOperator part = group -> Integer.parseInt(time.group(group));
    long minutes =
        LocalDate.of(part.applyAsInt(1), 1, 1)
                    .plusMonths(part.applyAsInt(2) - 1)
                    .plusDays(part.applyAsInt(3) - 1)
                    .toEpochDay()
                * 24
                * 60
            + part.applyAsInt(4) * 60L
            + part.applyAsInt(5);
    return 60_000 * minutes
        + (time.group(6) == null ? 0 : Math.round(1_000 * Double.parseDouble(time.group(6))));
  }

  boolean isLike(Summary other) {
    return IntStream.range(0, groups.size())
            .allMatch(group -> groups.get(group).size() == other.groups.get(group).size())
        && match(other, 0, 0, new BitSet(), Map.of(), List.of());
  }

  /**
   * Pairs this one's items in turn with the other's that are not {@code taken}, and goes back on
   * failure.
   */
  private boolean match(
      Summary other,
      int group,
      int item,
      BitSet taken,
      Map<Token, String> renaming,
      List<List<Token>> unsure) {
    if (group == groups.size()) {
      return areExplained(unsure, renaming);
    } else if (item == groups.get(group).size()) {
      return match(other, group + 1, 0, new BitSet(), renaming, unsure);
    }
    Set<List<Token>> tried = new HashSet<>();
    for (int place = taken.nextClearBit(0);
        place < other.groups.get(group).size();
        place = taken.nextClearBit(place + 1)) {
      Map<Token, String> extended = new HashMap<>(renaming);
      List<List<Token>> more = new ArrayList<>(unsure);
      List<Token> candidate = other.groups.get(group).get(place);
      if (tried.add(candidate)
          && pair(
              groups.get(group).get(item),
              candidate,
              extended,
              more,
              Math.max(state.clockMillis, other.state.clockMillis))) {
        taken.set(place);
        if (match(other, group, item + 1, taken, extended, more)) {
          return true;
        }
        taken.clear(place);
      }
    }
    return false;
  }

  private static boolean pair(
      List<Token> mine,
      List<Token> theirs,
      Map<Token, String> renaming,
      List<List<Token>> unsure,
      long slackMillis) {
    for (int i = 0; i < mine.size() && mine.size() == theirs.size(); i++) {
      Token one = mine.get(i);
      Token other = theirs.get(i);
      if (!one.space().equals(other.space())) {
        return false;
      } else if (one.space().equals(TIMES)) {
        if (Math.abs(Long.parseLong(one.text()) - Long.parseLong(other.text())) > slackMillis) {
          return false;
        }
      } else if (!one.space().equals(PLAIN)) {
        boolean isTaken =
            renaming.entrySet().stream()
                .anyMatch(
                    known ->
                        known.getKey().space().equals(one.space())
                            && known.getValue().equals(other.text())
                            && !known.getKey().equals(one));
        if (isTaken
            || !renaming.computeIfAbsent(one, unused -> other.text()).equals(other.text())) {
          return false;
        }
      } else if (!one.mayBeId().isEmpty() && !other.mayBeId().isEmpty()) {
        unsure.add(List.of(one, other));
      } else if (!one.text().equals(other.text())) {
        return false;
      }
    }
    return mine.size() == theirs.size();
  }

  /** The numbers of one place must all be equal, or all be the renamed ids of one table. */
  private static boolean areExplained(List<List<Token>> unsure, Map<Token, String> renaming) {
    List<String> spaces =
        Stream.concat(Stream.of(PLAIN), renaming.keySet().stream().map(Token::space))
            .distinct()
            .toList();
    return unsure.stream()
        .collect(Collectors.groupingBy(pair -> pair.get(0).mayBeId()))
        .values()
        .stream()
        .allMatch(
            pairs ->
                spaces.stream()
                    .anyMatch(
                        space ->
                            pairs.stream()
                                .allMatch(
                                    pair ->
                                        renaming
                                            .getOrDefault(
                                                new Token(pair.get(0).text(), space, ""),
                                                pair.get(0).text())
                                            .equals(pair.get(1).text()))));
  }
}
