package dev.testlab.internal.reports;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.model.Excerpts;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.model.World;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.table.Action;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lays a trace out with a column per node, and beside each step the fields that it changed. */
public final class TraceTable {
  private static final int MIN_COLUMN_WIDTH = 14;
  private static final int WRAP_CHARS = 48;
  private static final int MAX_VALUE_CHARS = 120;
  private static final int GAP = 3;

  private TraceTable() {}

  public static String render(Trace trace) {
    // A start is worth a row only if it made a choice or threw, or if there is nothing else to
    // show.
    List<TraceStep> rows = new ArrayList<>(trace.start());
    rows.removeIf(
        start ->
            !trace.steps().isEmpty()
                && start.cause().choices().isEmpty()
                && start.effect().thrown() == null
                && start.effect().sends().stream()
                    .noneMatch(send -> send.to().equals(World.HISTORY)));
    int startRows = rows.size();
    rows.addAll(trace.steps());
    int numberWidth = Math.max(3, String.valueOf(trace.steps().size()).length());
    List<List<String>> labels = rows.stream().map(TraceTable::label).toList();
    Map<String, Integer> widths = new LinkedHashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      for (String line : labels.get(i)) {
        widths.merge(rows.get(i).cause().actor(), line.length() + GAP, Math::max);
      }
    }
    StringBuilder header = new StringBuilder(" ".repeat(numberWidth + GAP));
    Map<String, Integer> columns = new HashMap<>();
    widths.forEach(
        (node, width) -> {
          columns.put(node, header.length());
          header.append(
              padded(Text.printable(node) + " ".repeat(GAP), Math.max(MIN_COLUMN_WIDTH, width)));
        });
    int changesColumn = header.length();
    Map<List<String>, Value> fields = new HashMap<>();
    if (!trace.steps().isEmpty()) {
      trace.start().forEach(start -> changes(start, fields));
    }
    StringBuilder table = new StringBuilder(header.toString().stripTrailing()).append('\n');
    for (int i = 0; i < rows.size(); i++) {
      if (trace.loop() != Trace.NO_LOOP && i == startRows + trace.loop()) {
        table.append("      ↻ from here on, for ever:\n");
      }
      List<String> changes = changes(rows.get(i), fields);
      List<String> label = labels.get(i);
      int column = requireNonNull(columns.get(rows.get(i).cause().actor()));
      String number = String.valueOf(Math.max(0, i - startRows + 1));
      for (int line = 0; line < Math.max(label.size(), changes.size()); line++) {
        String text = line == 0 ? " ".repeat(numberWidth - number.length()) + number : "";
        text = line < label.size() ? padded(text, column) + label.get(line) : text;
        text = line < changes.size() ? padded(text, changesColumn) + changes.get(line) : text;
        table.append(text).append('\n');
      }
    }
    return table.toString();
  }

  /** A statement is shown whole, with the line that ran it. */
  private static List<String> label(TraceStep step) {
    boolean isOfService = step.cause().node().equals(World.SERVICES);
    List<String> lines =
        wrapped(isOfService ? Text.printable(Excerpts.of(step.show())) : brief(step.show()));
    if (!step.cause().line().isEmpty()) {
      lines.add("  at " + Text.printable(step.cause().line()));
    }
    return lines;
  }

  /** Breaks only at spaces, so a long word widens its column. */
  private static List<String> wrapped(String label) {
    List<String> lines = new ArrayList<>();
    String line = "";
    for (String word : label.split(" ", -1)) {
      if (!line.isBlank() && line.length() + 1 + word.length() > WRAP_CHARS) {
        lines.add(line);
        line = " ";
      }
      line = line.isEmpty() ? word : line + " " + word;
    }
    lines.add(line);
    return lines;
  }

  /** Describes what a step changed, and records that in {@code fields}. */
  private static List<String> changes(TraceStep step, Map<List<String>, Value> fields) {
    List<String> lines = new ArrayList<>();
    step.effect()
        .changes()
        .forEach(
            (field, value) -> {
              Value before = fields.put(List.of(step.cause().node(), field), value);
              boolean isPlainStart =
                  step.cause().action() == Action.START
                      && !step.effect().sends().isEmpty()
                      && value.equals(before)
                      && step.cause().choices().isEmpty();
              if (!field.equals(StepDescriber.TIMERS) && !isPlainStart) {
                // What a call got says nothing about what it got before.
                boolean isNews =
                    step.cause().node().equals(World.SERVICES) && value instanceof Value.Text;
                boolean isFirst = before == null || isNews || step.cause().action() == Action.START;
                lines.add(
                    Text.printable(field)
                        + (isFirst
                            ? (isNews ? " " : " = ") + brief(value.show())
                            : " " + change(requireNonNull(before), value)));
              }
            });
    for (TraceStep.Send send : step.effect().sends()) {
      if (send.to().equals(World.HISTORY) && send.message() instanceof Value.Struct report) {
        lines.add(
            report.type().toLowerCase(Locale.ROOT)
                + "s "
                + brief(report.parts().stream().map(Value::show).collect(joining())));
      }
    }
    if (step.effect().thrown() != null) {
      String[] chain = step.effect().thrown().split(Throwables.CAUSED_BY, -1);
      for (int i = 0; i < chain.length; i++) {
        lines.add((i == 0 ? "throws " : "caused by ") + brief(chain[i]));
      }
    }
    return lines;
  }

  private static String change(Value before, Value after) {
    return Text.printable(
        String.join(" → ", Excerpts.of(before.show(), after.show(), MAX_VALUE_CHARS)));
  }

  private static String brief(String text) {
    return Text.printable(
        text.length() <= MAX_VALUE_CHARS ? text : text.substring(0, MAX_VALUE_CHARS) + "…");
  }

  private static String padded(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }
}
