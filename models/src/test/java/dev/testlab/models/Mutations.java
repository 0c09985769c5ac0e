package dev.testlab.models;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Renames, reorders and retunes a model's source at random. The result need not compile, nor keep a
 * bug.
 */
final class Mutations {
  private static final String TYPES = "\\b(?:record|enum|interface|static final class) (\\w+)";

  /** One edit, and how to tell it. */
  record Mutation(String label, UnaryOperator<String> edit) {}

  private Mutations() {}

  /** Returns from one to three mutations. */
  static List<Mutation> draw(Source source, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Mutation> drawn = new ArrayList<>();
    String text = source.text();
    for (int count = 1 + random.nextInt(3); drawn.size() < count; ) {
      List<Mutation> family =
          switch (random.nextInt(7)) {
            case 0 -> renamings(text, TYPES);
            case 1 -> constants(text);
            case 2 -> renamings(text, "\\b(?:int|boolean|String|Instant) (\\w+)[;,)]");
            case 3 -> strings(text);
            case 4 -> reorderings(text);
            case 5 -> retunings(text);
            default -> List.of(new Mutation("rename every type", Mutations::renameEveryType));
          };
      if (!family.isEmpty()) {
        drawn.add(family.get(random.nextInt(family.size())));
        text = drawn.get(drawn.size() - 1).edit().apply(text);
      }
    }
    return drawn;
  }

  static String renameEveryType(String text) {
    String renamed = text;
    for (Mutation mutation : renamings(text, TYPES)) {
      renamed = mutation.edit().apply(renamed);
    }
    return renamed;
  }

  private static Stream<MatchResult> matches(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results();
  }

  private static List<Mutation> renamings(String text, String declaration) {
    return matches(text, declaration)
        .map(match -> match.group(1))
        .distinct()
        .map(Mutations::renaming)
        .toList();
  }

  /** It spares strings, and what Testlab declares. */
  private static Mutation renaming(String name) {
    String use = "(?<!\"|Answer\\.|Register\\.|dev\\.testlab\\.)\\b" + name + "\\b(?!\")";
    return new Mutation("rename " + name, text -> text.replaceAll(use, name + "_"));
  }

  private static List<Mutation> constants(String text) {
    return matches(text, "enum \\w+ \\{([^}]*)}")
        .flatMap(match -> Stream.of(match.group(1).strip().split("\\s*,\\s*", -1)))
        .map(Mutations::renaming)
        .toList();
  }

  /**
   * The names of parameters and nodes, and keys; not those of properties, which have an underscore.
   */
  private static List<Mutation> strings(String text) {
    return matches(text, "\"([a-zA-Z0-9/]+)\"")
        .map(match -> match.group(1))
        .distinct()
        .map(
            word ->
                new Mutation(
                    "rename \"" + word + "\"",
                    all -> all.replace('"' + word + '"', '"' + word + "X\"")))
        .toList();
  }

  private static List<Mutation> reorderings(String text) {
    Stream<Mutation> constants =
        matches(text, "(?<=enum \\w{1,40} \\{)[^}]*")
            .map(
                match -> {
                  List<String> names =
                      new ArrayList<>(List.of(match.group().strip().split("\\s*,\\s*", -1)));
                  Collections.reverse(names);
                  return at(match, String.join(", ", names));
                });
    Stream<Mutation> statements =
        matches(
                text,
                "(?m)^( {4,}[\\w.]+(?:\\(| = | \\w+ = ).*;\\n"
                    + ")( {4,}[\\w.]+(?:\\(| = | \\w+ = ).*;\\n"
                    + ")")
            .map(match -> at(match, match.group(2) + match.group(1)));
    return Stream.concat(constants, statements).toList();
  }

  private static List<Mutation> retunings(String text) {
    return Stream.of(
            matches(text, "setup\\.param\\(\"\\w+\", \\d+\\)")
                .map(match -> at(match, "(" + match.group() + " + 1)")),
            matches(text, "Duration\\.of\\w+\\(\\d+\\)")
                .flatMap(
                    match ->
                        Stream.of(".plusMillis(1)", ".minusMillis(1)", ".multipliedBy(3)")
                            .map(change -> at(match, match.group() + change))),
            matches(text, "(?<=final int [A-Z_]{1,20} = )\\d+")
                .flatMap(
                    match ->
                        Stream.of(" + 1", " * 3").map(change -> at(match, match.group() + change))),
            matches(text, "(?m)^ {4}int (\\w+);")
                .map(match -> at(match, "    int " + match.group(1) + " = 1;")))
        .flatMap(family -> family)
        .toList();
  }

  private static Mutation at(MatchResult match, String replacement) {
    return new Mutation(
        (match.group() + " to " + replacement).replaceAll("\\s+", " "),
        text -> text.substring(0, match.start()) + replacement + text.substring(match.end()));
  }
}
