package dev.testlab.internal.config;

import dev.testlab.internal.files.UserFiles;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Suggestions;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * One value of a YAML file, which may be absent. A scalar is always taken as its text, so quotes
 * make no difference. Every complaint names the line.
 */
final class Yaml {
  private final @Nullable Node node;
  private final String name;
  private final int line;

  Yaml(@Nullable Node node, String name, int line) {
    this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
    this.name = name;
    this.line = line;
  }

  boolean isPresent() {
    return node != null;
  }

  boolean isScalar() {
    return node instanceof ScalarNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  InputException mistake(String what) {
    return new InputException("line " + line + ": " + what);
  }

  private InputException wrong(String expected) {
    return mistake(
        node == null
            ? name + " is missing; it must be " + expected
            : name
                + " must be "
                + expected
                + (node instanceof ScalarNode scalar ? ", not '" + scalar.getValue() + "'" : ""));
  }

  /**
   * Returns the entries of a mapping, with those that it merges in. One that is absent has none.
   */
  Map<String, Yaml> entries() {
    if (node == null) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw wrong("a mapping of keys to values");
    }
    Map<String, Yaml> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      int keyLine = lineOf(entry.getKeyNode());
      String key = new Yaml(entry.getKeyNode(), "a key", keyLine).text();
      Yaml value = new Yaml(entry.getValueNode(), key, keyLine);
      Yaml earlier = entries.put(key, value);
      if (earlier != null) {
        throw value.mistake(key + " is given twice, here and in line " + earlier.line);
      }
    }
    return entries;
  }

  /** Refuses a mapping with any other key, and returns this one. */
  Yaml only(List<String> keys) {
    entries()
        .forEach(
            (key, value) -> {
              if (!keys.contains(key)) {
                throw value.mistake(
                    "there is no key "
                        + key
                        + " here."
                        + Suggestions.didYouMean(key, keys)
                        + " The keys are: "
                        + String.join(", ", keys));
              }
            });
    return this;
  }

  Yaml get(String key) {
    return entries().getOrDefault(key, new Yaml(null, key, line));
  }

  /** Returns the items of a list. Any other value is a list of one. */
  List<Yaml> items() {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream()
          .map(item -> new Yaml(item, "an item of " + name, lineOf(item)))
          .toList();
    }
    return node == null ? List.of() : List.of(this);
  }

  private int lineOf(Node inner) {
    return inner.getStartMark().map(mark -> mark.getLine() + 1).orElse(line);
  }

  String text() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw wrong("text");
  }

  /** Returns what {@code parser} makes of the text, and adds the line to its complaint. */
  <T> T parse(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (InputException e) {
      throw mistake(name + ": " + e.getMessage());
    }
  }

  <T> T or(T fallback, Function<Yaml, T> reader) {
    return node == null ? fallback : reader.apply(this);
  }

  /** Takes {@code 10000}, {@code 10_000}, {@code 10,000} and {@code 1e4}. */
  long integer(long min, long max) {
    String text = isScalar() ? text().strip() : "";
    if (text.matches(
        "[+-]?(\\d{1,3}([,_ ]\\d{3}){1,6}|\\d{1,19}(\\.0)?|\\d(\\.\\d{1,9})?[eE]\\+?\\d\\d?)")) {
      BigDecimal value = new BigDecimal(text.replaceAll("[,_ ]", "")).stripTrailingZeros();
      if (value.scale() <= 0
          && value.compareTo(BigDecimal.valueOf(min)) >= 0
          && value.compareTo(BigDecimal.valueOf(max)) <= 0) {
        return value.longValueExact();
      }
    }
    throw wrong(
        "a whole number"
            + (min == Long.MIN_VALUE
                ? ""
                : " from " + min + (max == Long.MAX_VALUE ? " up" : " to " + max)));
  }

  boolean bool() {
    return switch (isScalar() ? text().strip().toLowerCase(Locale.ROOT) : "") {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw wrong("true or false");
    };
  }

  String oneOf(List<String> words) {
    String word = text().strip().toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw mistake(Suggestions.mustBeOneOf(name, text(), words));
    }
    return word;
  }

  /** Refuses a file of a later format. One that names no version is of the first. */
  void requireVersion(int latest) {
    UserFiles.requireVersion(
        get("version").or(1L, version -> version.integer(1, Integer.MAX_VALUE)), latest);
  }
}
