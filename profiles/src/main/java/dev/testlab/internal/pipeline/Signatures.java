package dev.testlab.internal.pipeline;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.runner.TraceFiles;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names a failure so that the same bug gets the same name from any seed, parameters or symmetric
 * renaming. Users store signatures: do not change how one is made.
 */
final class Signatures {
  private static final int HEX_DIGITS = 12;

  private Signatures() {}

  /**
   * For a confirmed failure: by the kinds of step that its minimal trace has, or by what it throws,
   * however it came to that.
   */
  static String ofTrace(String model, Trace trace, Set<String> kinds, Predicate<String> isKnown) {
    List<TraceStep> told = trace.steps().isEmpty() ? trace.start() : trace.steps();
    String thrown = told.get(told.size() - 1).effect().thrown();
    if (thrown == null) {
      return of(model, trace.invariant(), String.join("\n", new TreeSet<>(kinds)));
    }
    String nodes =
        trace.start().stream()
            .map(start -> "\\b" + Pattern.quote(start.cause().node()) + "\\b")
            .collect(joining("|"));
    String step = kinds.stream().filter(kind -> kind.contains(StepKinds.THROWS)).collect(joining());
    String[] chain =
        thrown.replaceAll(nodes, "").replaceAll("-?\\d+", "").split(Throwables.CAUSED_BY, -1);
    String outermost = of(model, trace.invariant(), step + "\n" + chain[0]);
    // An entry that was stored before traces had causes stands for every cause.
    return chain.length == 1 || isKnown.test(outermost)
        ? outermost
        : of(model, trace.invariant(), step + "\n" + String.join("\n", chain));
  }

  /**
   * For any other. {@code subject} tells apart failures of one model and category that have no
   * invariant.
   */
  static String ofCategory(
      String model, @Nullable String invariant, Category category, String subject) {
    return of(
        model,
        Objects.requireNonNullElse(invariant, category.word()),
        category.word() + " " + subject);
  }

  static boolean isOf(String signature, String model) {
    return signature.startsWith(TraceFiles.shortName(model) + "-");
  }

  private static String of(String model, String invariant, String detail) {
    String name = TraceFiles.shortName(model);
    long hash = Hashes.of(Hashes.of(Hashes.of(name), Hashes.of(invariant)), Hashes.of(detail));
    return name
        + "-"
        + TraceFiles.namePart(invariant)
        + "-"
        + HexFormat.of().toHexDigits(hash).substring(0, HEX_DIGITS);
  }
}
