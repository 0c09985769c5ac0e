package dev.testlab.live;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Java fragments that programs are made of.
 *
 * <p>A rule is a name at the margin, and its alternatives are the indented lines below it. In an
 * alternative, {@code $name} stands for any alternative of that rule. A topic is a group of rules
 * about the same fields:
 *
 * <ul>
 *   <li>{@code topic.field} declares them; {@code DURABLE} marks those that may be durable, and
 *       {@code NODE} is the name of the node's class;
 *   <li>{@code topic.change} is a statement that changes them;
 *   <li>{@code topic.read} is a statement that passes something to {@code see}, where properties
 *       find it;
 *   <li>{@code topic.source}, if there is one, is a collection of strings to send;
 *   <li>{@code topic.view}, if there is one, is what a property may read of the node {@code n}.
 * </ul>
 *
 * <p>A statement may use the locals {@code text}, {@code number}, {@code item} and {@code color},
 * which come from the message where it has them. {@code [[x]]} marks each place that reads the
 * order of a table which a JVM may order in any way; such a table has at most three keys.
 */
final class Grammar {
  private static final Pattern REFERENCE = Pattern.compile("\\$(\\w+)");
  private static final Map<String, List<String>> RULES =
      parse(TameRules.TEXT + CopyRules.TEXT + OrderRules.TEXT + SharingRules.TEXT);

  private final Random random;
  private final Set<String> used;

  /** Makes a grammar that adds to {@code used} the name of each alternative that it picks. */
  Grammar(Random random, Set<String> used) {
    this.random = random;
    this.used = used;
  }

  static boolean has(String rule) {
    return RULES.containsKey(rule);
  }

  /** Returns the names of all alternatives. */
  static List<String> alternatives() {
    List<String> names = new ArrayList<>();
    RULES.forEach((rule, lines) -> lines.forEach(line -> names.add(name(rule, line))));
    return names;
  }

  String expand(String rule) {
    List<String> lines = RULES.get(rule);
    if (lines == null) {
      throw new IllegalStateException("no rule " + rule);
    }
    String line = lines.get(random.nextInt(lines.size()));
    used.add(name(rule, line));
    return REFERENCE
        .matcher(line)
        .replaceAll(reference -> Matcher.quoteReplacement(expand(reference.group(1))));
  }

  private static String name(String rule, String line) {
    return rule + ": " + line;
  }

  private static Map<String, List<String>> parse(String text) {
    Map<String, List<String>> rules = new LinkedHashMap<>();
    List<String> lines = new ArrayList<>();
    for (String line : text.lines().filter(l -> !l.isBlank() && !l.startsWith("//")).toList()) {
      if (line.startsWith(" ")) {
        lines.add(line.strip());
      } else {
        lines = new ArrayList<>();
        if (rules.put(line, lines) != null) {
          throw new IllegalStateException("two rules " + line);
        }
      }
    }
    return rules;
  }
}
