package dev.testlab.internal.result;

import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.trace.Violation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.BetaDistribution;
import org.jspecify.annotations.Nullable;

/**
 * The result of one exploration.
 *
 * @param coverage what was covered; after an error, only the counts so far
 * @param unreached each {@code sometimes} that never held, and each {@code atEnd} that met no end
 * @param error why the model could not be checked
 * @param notes advice that does not change the verdict
 */
public record Exploration(
    Map<String, String> parameters,
    Settings settings,
    Coverage coverage,
    List<Violation> violations,
    List<String> unreached,
    Usage usage,
    @Nullable ModelError error,
    List<Statement> notes,
    Duration elapsed) {
  /** The confidence of {@link #failureRateBound}. */
  public static final int CONFIDENCE_PERCENT = 95;

  private static final double TOLERABLE_COLLISION_PROBABILITY = 1e-3;

  public Exploration {
    if (collisionProbability(settings, coverage) > TOLERABLE_COLLISION_PROBABILITY) {
      notes = Stream.concat(notes.stream(), Stream.of(Note.COLLISIONS.of())).distinct().toList();
    }
  }

  /** The answer in one word. */
  public enum Verdict {
    VERIFIED,
    SAMPLED,
    VIOLATED,
    INCOMPLETE,
    ERROR
  }

  public Exploration with(List<Violation> others, Stop stop) {
    return new Exploration(
        parameters,
        settings,
        coverage.endedBy(stop),
        others,
        unreached,
        usage,
        error,
        notes,
        elapsed);
  }

  public Verdict verdict() {
    if (error != null || !violations.isEmpty()) {
      return error != null ? Verdict.ERROR : Verdict.VIOLATED;
    }
    return switch (coverage.stop()) {
      case COMPLETE -> Verdict.VERIFIED;
      case SAMPLED -> Verdict.SAMPLED;
      default -> Verdict.INCOMPLETE;
    };
  }

  /**
   * Bounds the chance that two states shared a fingerprint, so that one went unexplored: pairs over
   * fingerprints.
   */
  public double collisionProbability() {
    return collisionProbability(settings, coverage);
  }

  private static double collisionProbability(Settings settings, Coverage coverage) {
    double pairs = coverage.states() * Math.max(0, coverage.states() - 1.0) / 2;
    return settings.exact() ? 0 : Math.min(1, pairs / (settings.wide() ? 0x1p128 : 0x1p64));
  }

  /**
   * For a {@code sampled} verdict, the one-sided Clopper-Pearson bound on the share of such runs
   * that fail.
   */
  public OptionalDouble failureRateBound() {
    if (verdict() != Verdict.SAMPLED) {
      return OptionalDouble.empty();
    }
    double runs = (double) coverage.means().executions();
    return OptionalDouble.of(
        new BetaDistribution(1, runs, 1e-6 / runs)
            .inverseCumulativeProbability(CONFIDENCE_PERCENT / 100.0));
  }
}
