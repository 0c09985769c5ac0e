package dev.testlab.live;

import dev.testlab.live.Comparison.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The outcomes of many comparisons. It keeps only a few of them whole, to bound its memory. */
final class Tally {
  private static final int EXAMPLES = 3;
  private static final int SEEDS = 30;

  private record Row(long seed, Kind kind, Outcome outcome) {}

  private final List<Row> rows = new ArrayList<>();
  private final TreeMap<Long, Comparison> wrong = new TreeMap<>();
  private final TreeMap<Long, Comparison> refused = new TreeMap<>();

  synchronized void add(Comparison comparison) {
    Program program = comparison.program();
    rows.add(new Row(program.seed(), program.kind(), comparison.outcome()));
    if (comparison.outcome().isWrong()) {
      keep(wrong, comparison);
    } else if (comparison.outcome() == Outcome.REFUSED && !program.kind().shares()) {
      keep(refused, comparison);
    }
  }

  synchronized long count(Predicate<Kind> kind, Predicate<Outcome> outcome) {
    return seeds(kind, outcome).size();
  }

  /** Describes the first wrong verdicts in full, and lists the seeds of some more. */
  synchronized String wrongVerdicts() {
    return describe(wrong, seeds(kind -> true, Outcome::isWrong));
  }

  /** Does the same for the refusals of programs that share nothing. */
  synchronized String refusals() {
    return describe(refused, seeds(kind -> !kind.shares(), Outcome.REFUSED::equals));
  }

  @Override
  public synchronized String toString() {
    StringBuilder table = new StringBuilder(" ".repeat(13));
    for (Outcome outcome : Outcome.values()) {
      table.append("%16s".formatted(outcome.name().toLowerCase(Locale.ROOT)));
    }
    for (Kind kind : Kind.values()) {
      appendRow(table, kind.name().toLowerCase(Locale.ROOT), kind::equals);
    }
    appendRow(table, "all", kind -> true);
    return table.toString();
  }

  private void appendRow(StringBuilder table, String name, Predicate<Kind> kind) {
    table.append("\n%-13s".formatted(name));
    for (Outcome outcome : Outcome.values()) {
      table.append("%16s".formatted(count(kind, outcome::equals)));
    }
  }

  private List<Long> seeds(Predicate<Kind> kind, Predicate<Outcome> outcome) {
    return rows.stream()
        .filter(row -> kind.test(row.kind()) && outcome.test(row.outcome()))
        .map(Row::seed)
        .sorted()
        .toList();
  }

  private static void keep(NavigableMap<Long, Comparison> examples, Comparison comparison) {
    examples.put(comparison.program().seed(), comparison);
    if (examples.size() > EXAMPLES) {
      examples.pollLastEntry();
    }
  }

  private static String describe(Map<Long, Comparison> examples, List<Long> seeds) {
    StringBuilder text = new StringBuilder("seeds " + seeds.stream().limit(SEEDS).toList() + "\n");
    examples.values().forEach(example -> text.append('\n').append(example));
    return text.toString();
  }
}
