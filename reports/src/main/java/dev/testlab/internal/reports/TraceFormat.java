package dev.testlab.internal.reports;

import static java.util.Objects.requireNonNull;

import java.util.Locale;

/** The forms that {@code testlab show} can give a trace. */
public enum TraceFormat {
  TEXT,
  HTML,
  MARKDOWN,
  MERMAID,
  SHIVIZ,
  ITF;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** {@code exhibit} must have a trace. */
  public String render(Exhibit exhibit) {
    Story story = new Story(requireNonNull(exhibit.trace()), exhibit.explanation());
    return switch (this) {
      case TEXT -> exhibit.text();
      case HTML -> HtmlPage.of(exhibit);
      case MARKDOWN -> Markdown.brief(exhibit);
      case MERMAID -> Mermaid.render(story);
      case SHIVIZ -> ShiViz.render(story);
      case ITF -> Itf.render(story);
    };
  }
}
