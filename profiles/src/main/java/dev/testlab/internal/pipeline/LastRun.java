package dev.testlab.internal.pipeline;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.reports.Check;
import dev.testlab.internal.reports.RunReport;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.reports.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares a run with the one before it. A model that has lost most of its states may be verified
 * for no good reason.
 */
final class LastRun {
  private static final int MAX_MEGABYTES = 64;
  private static final int COLLAPSE_FACTOR = 2;

  private LastRun() {}

  /** Returns a note for each verified model that has collapsed since the result in {@code file}. */
  static List<String> collapses(Path file, List<Check> checks) {
    if (!Files.exists(file)) {
      return List.of();
    }
    Map<Scenario, Long> before;
    try {
      before = states(file);
    } catch (InputException e) {
      return List.of(
          "the counts of states were not compared with those in " + file + ": " + e.getMessage());
    }
    List<String> notes = new ArrayList<>();
    for (Check check : checks) {
      long then = before.getOrDefault(check.scenario(), 0L);
      if (check.verdict().equals("verified") && check.states() * COLLAPSE_FACTOR < then) {
        notes.add(
            check.scenario().show()
                + " has collapsed from "
                + Text.count(then, "state")
                + " in the last run to "
                + Text.number(check.states())
                + "; make sure that it still does what it is meant to check");
      }
    }
    return notes;
  }

  private static Map<Scenario, Long> states(Path file) {
    Mapping root = new Mapping(Json.read(UserFiles.read(file, MAX_MEGABYTES)), "the file");
    root.requireFormat(RunReport.FORMAT, "the result of a run", RunReport.VERSION);
    Map<Scenario, Long> states = new HashMap<>();
    for (Object tree : root.list("checks")) {
      Mapping check = new Mapping(tree, "a check");
      if (check.text("verdict").equals("verified")) {
        states.put(
            new Scenario(check.text("model"), check.texts("parameters"), check.text("strategy")),
            check.longInteger("states"));
      }
    }
    return states;
  }
}
