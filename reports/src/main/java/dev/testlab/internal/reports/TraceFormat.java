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

  /** {@code failureView} must have a trace. */
  public String render(FailureView failureView) {
    Story story = new Story(requireNonNull(failureView.trace()), failureView.explanation());
    return switch (this) {
      case TEXT -> failureView.text();
      case HTML -> HtmlPage.of(failureView);
      case MARKDOWN -> Markdown.brief(failureView);
      case MERMAID -> Mermaid.render(story);
      case SHIVIZ -> ShiViz.render(story);
      case ITF -> Itf.render(story);
    };
  }
}
