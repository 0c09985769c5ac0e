package dev.testlab.internal.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.testlab.internal.explain.Why;
import dev.testlab.internal.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Briefs and summaries that need nothing but themselves. */
public final class Markdown {
  private Markdown() {}

  /** Tells one failure, fit to paste into an issue. */
  public static String brief(FailureView failureView) {
    StringBuilder text =
        new StringBuilder(
            "## " + escape(failureView.title()) + "\n\n" + escape(failureView.message()) + "\n\n");
    failureView
        .facts()
        .forEach(
            (name, value) ->
                text.append("- ").append(name).append(": ").append(escape(value)).append('\n'));
    Trace trace = failureView.trace();
    Why why = failureView.explanation().why();
    if (why != null) {
      text.append("\n**Why:** it ").append(escape(Wording.of(why.change()))).append(".\n");
    }
    if (trace != null) {
      text.append("\n### The " + (failureView.passes() ? "passing" : "failing") + " run\n\n")
          .append("Each row is one event at one node, with the fields that it changed.\n\n")
          .append(fenced("text", TraceTable.render(trace)));
      List<String> handlers =
          trace.steps().stream()
              .filter(step -> !failureView.explanation().handlerOf(step).isEmpty())
              .map(
                  step ->
                      "- "
                          + escape(
                              step.cause().node()
                                  + ": "
                                  + failureView.explanation().handlerOf(step))
                          + "\n")
              .distinct()
              .toList();
      text.append(handlers.isEmpty() ? "" : "\n### Handlers\n\n" + String.join("", handlers));
    }
    if (why != null) {
      text.append(
              "\n### The nearest passing run\n\nIt differs from step "
                  + (why.step() + 1)
                  + " on.\n\n")
          .append(fenced("text", TraceTable.render(why.passing())));
    }
    return text + "\n### Rerun\n\n" + fenced("sh", failureView.rerun() + "\n");
  }

  /**
   * Tells a run in at most {@code maxBytes} of UTF-8, leaving out the rows and briefs that do not
   * fit.
   */
  public static String summary(RunReport report, long maxBytes) {
    List<String> parts =
        new ArrayList<>(
            List.of("# " + report.verdict() + ": " + escape(report.message()) + "\n\n"));
    report.notes().forEach(note -> parts.add("> " + escape(note) + "\n\n"));
    report
        .failures()
        .forEach(failure -> parts.add(brief(failure.failureView(report.profile())) + "\n"));
    parts.add("| verdict | scenario | strategy | seconds | details |\n|---|---|---|--:|---|\n");
    for (Check check : report.checks()) {
      parts.add(
          "| "
              + check.verdict()
              + " | "
              + escape(check.scenario().show())
              + " | "
              + check.scenario().strategy()
              + " | "
              + check.elapsed().toSeconds()
              + " | "
              + escape(String.join("; ", check.details()))
              + " |\n");
    }
    String apology = "\nSome of it was too long for this page; report.html has all.\n";
    long left = maxBytes - apology.length();
    StringBuilder text = new StringBuilder();
    boolean isWhole = true;
    for (String part : parts) {
      int size = part.getBytes(UTF_8).length;
      isWhole &= size <= left;
      if (size <= left) {
        text.append(part);
        left -= size;
      }
    }
    return isWhole || left < 0 ? text.toString() : text + apology;
  }

  /**
   * CommonMark lets any punctuation be escaped; this leaves alone what has no meaning inside a
   * line.
   */
  static String escape(String text) {
    return Text.printable(text)
        .strip()
        .replaceAll("[\\\\`*\\[\\]<>&|~#$@!]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])|^[-+=]", "\\\\$0")
        .replaceFirst("^(\\d+)([.)])", "$1\\\\$2");
  }

  private static String fenced(String language, String text) {
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + language + "\n" + text + fence + "\n";
  }
}
