package dev.testlab.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Draws each benchmark's time over some runs, from zero, on a page that needs nothing else. */
final class TrendPage {
  private static final int WIDTH = 420;
  private static final int HEIGHT = 90;

  private TrendPage() {}

  static String render(List<RunHistory.Entry> entries, List<String> regressions) {
    StringBuilder page =
        new StringBuilder("<!doctype html>\n<meta charset=\"utf-8\">\n<title>Benchmarks</title>\n");
    page.append(
            "<style>:root{color-scheme:light dark}body{font:15px"
                + " system-ui;margin:24px}figure{display:inline-block;margin:12px}")
        .append(
            "svg{display:block;overflow:visible;border-bottom:1px solid"
                + " gray;margin-top:10px;fill:#3b78e0}polyline{fill:none;stroke:#3b78e0}</style>\n");
    RunHistory.Entry last = entries.get(entries.size() - 1);
    page.append("<h1>Benchmarks</h1>\n<p>").append(escape(last.machine())).append("</p>\n");
    regressions.forEach(
        regression ->
            page.append("<p><strong>Regression:</strong> ")
                .append(escape(regression))
                .append("</p>\n"));
    last.samples()
        .nanos
        .keySet()
        .forEach(
            name ->
                page.append(
                    chart(
                        name,
                        entries.stream()
                            .filter(entry -> entry.samples().nanos.containsKey(name))
                            .toList())));
    return page.toString();
  }

  private static String chart(String name, List<RunHistory.Entry> entries) {
    double most =
        entries.stream().mapToDouble(entry -> entry.samples().typical(name)).max().orElseThrow();
    StringJoiner line = new StringJoiner(" ");
    StringBuilder dots = new StringBuilder();
    for (int i = 0; i < entries.size(); i++) {
      RunHistory.Entry entry = entries.get(i);
      int x = WIDTH * (i + 1) / (entries.size() + 1);
      long y = Math.round(HEIGHT * (1 - entry.samples().typical(name) / most));
      line.add(x + "," + y);
      dots.append(
          "<circle r=\"4\" cx=\""
              + x
              + "\" cy=\""
              + y
              + "\"><title>"
              + escape(entry.commit() + ", " + entry.date() + ": " + micros(entry, name))
              + "</title></circle>");
    }
    return "<figure><figcaption>"
        + escape(name + ": " + micros(entries.get(entries.size() - 1), name))
        + "</figcaption><svg width=\""
        + WIDTH
        + "\" height=\""
        + HEIGHT
        + "\"><polyline points=\""
        + line
        + "\"/>"
        + dots
        + "</svg></figure>\n";
  }

  private static String micros(RunHistory.Entry entry, String name) {
    return String.format(Locale.ROOT, "%,.1f µs", entry.samples().typical(name) / 1_000);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
