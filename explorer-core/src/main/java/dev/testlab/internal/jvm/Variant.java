package dev.testlab.internal.jvm;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * How closely a search follows the JVM, and which way the code before the first step went. A search
 * begins with {@link #PLAIN}, which has the fewest states. These travel as parameters, so that
 * traces, checkpoints and other processes get them with the model's own.
 *
 * @param historyByKey whether a keyed specification's history is checked one key at a time
 * @param startUp for each choice made before the first step, the option taken if not the first
 * @param database the engine for services; empty for the default
 * @param learned what a search of services has {@linkplain Learned learned}, as a comma list
 */
public record Variant(
    boolean layout,
    boolean identity,
    boolean symmetry,
    boolean historyByKey,
    SortedMap<String, Integer> startUp,
    String database,
    String learned) {
  public static final Variant PLAIN =
      new Variant(false, false, true, true, new TreeMap<>(), "", "");

  public static final String PREFIX = "testlab.";
  static final String LAYOUT = PREFIX + "hashLayout";
  static final String IDENTITY = PREFIX + "identity";
  static final String SYMMETRY = PREFIX + "symmetry";
  public static final String HISTORY_BY_KEY = PREFIX + "historyByKey";
  public static final String START_UP = PREFIX + "startUp";

  public static final String DATABASE = PREFIX + "database";
  public static final String LEARNED = PREFIX + "learned";
  public static final List<String> NAMES =
      List.of(LAYOUT, IDENTITY, SYMMETRY, HISTORY_BY_KEY, START_UP);

  /** Takes its own parameters out of {@code parameters}. */
  public static Variant takeFrom(Map<String, String> parameters) {
    SortedMap<String, Integer> startUp = new TreeMap<>();
    String picks = Objects.requireNonNullElse(parameters.remove(START_UP), "");
    for (String pick : picks.isEmpty() ? new String[0] : picks.split(",", -1)) {
      if (!pick.matches("\\w+:\\d{1,9}")) {
        throw new IllegalArgumentException(
            START_UP + " must be as a trace has it, not '" + picks + "'");
      }
      int colon = pick.indexOf(':');
      startUp.put(pick.substring(0, colon), Integer.valueOf(pick.substring(colon + 1)));
    }
    return new Variant(
        take(parameters, LAYOUT, false),
        take(parameters, IDENTITY, false),
        take(parameters, SYMMETRY, true),
        take(parameters, HISTORY_BY_KEY, true),
        startUp,
        Objects.toString(parameters.remove(DATABASE), ""),
        Objects.toString(parameters.remove(LEARNED), ""));
  }

  private static boolean take(Map<String, String> parameters, String name, boolean fallback) {
    String text = parameters.remove(name);
    if (text != null && !text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException(name + " must be true or false, not '" + text + "'");
    }
    return text == null ? fallback : text.equals("true");
  }

  /** Returns those that differ from the plain variant's. */
  public Map<String, String> parameters() {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (layout) {
      parameters.put(LAYOUT, "true");
    }
    if (identity) {
      parameters.put(IDENTITY, "true");
    }
    if (!symmetry) {
      parameters.put(SYMMETRY, "false");
    }
    if (!historyByKey) {
      parameters.put(HISTORY_BY_KEY, "false");
    }
    if (!startUp.isEmpty()) {
      StringJoiner picks = new StringJoiner(",");
      startUp.forEach((choice, option) -> picks.add(choice + ":" + option));
      parameters.put(START_UP, picks.toString());
    }
    parameters.put(DATABASE, database);
    parameters.put(LEARNED, learned);
    parameters.values().removeIf(String::isEmpty);
    return parameters;
  }

  public Variant withStartUp(SortedMap<String, Integer> picks) {
    return new Variant(layout, identity, symmetry, historyByKey, picks, database, learned);
  }
}
