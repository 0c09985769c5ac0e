package dev.testlab.internal.reports;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** What one stage of the pipeline made of a failure. */
public record Stage(Name name, Outcome outcome, String detail) {
  /** The stages, in their order. */
  public enum Name {
    DISCOVERY,
    CONFIRMATION,
    SHRINKING,
    FINAL_CONFIRMATION
  }

  /** How a stage ended. */
  public enum Outcome {
    DONE,
    /** A budget ran out first. */
    UNFINISHED,
    FAILED
  }

  Map<String, String> tree() {
    Map<String, String> tree = new LinkedHashMap<>();
    tree.put("stage", name.name().toLowerCase(Locale.ROOT));
    tree.put("outcome", outcome.name().toLowerCase(Locale.ROOT));
    tree.put("detail", detail);
    return tree;
  }
}
