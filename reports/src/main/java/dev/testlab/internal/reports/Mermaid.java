package dev.testlab.internal.reports;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.table.Action;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.ArrayDeque;
import java.util.Deque;

/** A trace as a sequence diagram. */
final class Mermaid {
  /** Mermaid's own limit is 50,000. */
  private static final int MAX_CHARS = 49_000;

  private static final int MAX_LABEL_CHARS = 100;

  private Mermaid() {}

  static String render(Story story) {
    StringBuilder head = new StringBuilder("sequenceDiagram\n");
    for (int node = 0; node < story.nodes.size(); node++) {
      head.append("  participant n")
          .append(node)
          .append(" as ")
          .append(escape(story.nodes.get(node)))
          .append('\n');
    }
    // The end is what matters, so a long trace loses its beginning.
    Deque<String> lines = new ArrayDeque<>();
    int room = MAX_CHARS - head.length();
    int loop =
        story.trace.loop() == Trace.NO_LOOP ? story.rows.size() : story.starts + story.trace.loop();
    int row = story.rows.size() - 1;
    for (; row >= story.starts && room > 0; row--) {
      lines.push(line(story, row));
      room -= lines.element().length();
      if (row == loop || (room <= 0 && row > loop)) {
        lines.push("  loop for ever\n");
        lines.add("  end\n");
      }
    }
    if (row >= story.starts) {
      lines.push("  Note over n0: steps 1 to " + story.numberOf(row) + " are left out\n");
    }
    return head + String.join("", lines);
  }

  private static String line(Story story, int row) {
    TraceStep.Cause cause = story.rows.get(row).cause();
    String node = "n" + story.nodes.indexOf(cause.actor());
    String label = ": " + story.numberOf(row) + ". " + escape(story.rows.get(row).show()) + "\n";
    if (cause.sender() == null) {
      return "  Note over " + node + label;
    }
    return "  n"
        + story.nodes.indexOf(cause.sender())
        + (cause.action() == Action.DROP || cause.action() == Action.CUT ? "--x" : "->>")
        + node
        + label;
  }

  private static String escape(String text) {
    return Text.printable(text)
        .codePoints()
        .limit(MAX_LABEL_CHARS)
        .mapToObj(
            point ->
                point < 128
                        && (Character.isLetterOrDigit(point) || " ._,=()[]-".indexOf(point) >= 0)
                    ? Character.toString(point)
                    : "#" + point + ";")
        .collect(joining());
  }
}
