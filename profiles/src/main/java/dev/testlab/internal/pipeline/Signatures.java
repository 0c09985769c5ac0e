package dev.testlab.internal.pipeline;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.TraceFiles;
import dev.testlab.internal.shrink.StepKinds;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceStep;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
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
   * For a confirmed failure: by the kinds of step that its minimal trace has, or by where it
   * throws, however it came to that.
   */
  static String of(String model, Replays.Minimal minimal) {
    return of(
        model,
        minimal.trace().invariant(),
        minimal.throwPlace().isEmpty()
            ? String.join("\n", new TreeSet<>(minimal.kinds()))
            : throwingStep(minimal) + "\n" + minimal.throwPlace());
  }

  /** Stored entries may name an exception by its words, with no cause, number or node. */
  static Optional<String> byWords(String model, Replays.Minimal minimal) {
    Trace trace = minimal.trace();
    List<TraceStep> told = trace.steps().isEmpty() ? trace.start() : trace.steps();
    String nodes =
        trace.start().stream()
            .map(start -> "\\b" + Pattern.quote(start.cause().node()) + "\\b")
            .collect(joining("|"));
    return Optional.ofNullable(told.get(told.size() - 1).effect().thrown())
        .map(
            thrown ->
                thrown
                    .split(Throwables.CAUSED_BY, -1)[0]
                    .replaceAll(nodes, "")
                    .replaceAll("-?\\d+", ""))
        .map(words -> of(model, trace.invariant(), throwingStep(minimal) + "\n" + words));
  }

  private static String throwingStep(Replays.Minimal minimal) {
    return minimal.kinds().stream()
        .filter(kind -> kind.contains(StepKinds.THROWS))
        .collect(joining());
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
