package dev.testlab.internal.explore;

import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Stop;
import dev.testlab.internal.trace.Violation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of one exploration.
 *
 * @param coverage what was covered; after an error, only the counts so far
 * @param error why the model could not be checked
 * @param notes advice that does not change the verdict
 */
public record Exploration(
    Map<String, String> parameters,
    Settings settings,
    Coverage coverage,
    List<Violation> violations,
    @Nullable String error,
    List<String> notes,
    Duration elapsed) {
  /** The answer in one word. */
  public enum Verdict {
    VERIFIED,
    VIOLATED,
    INCOMPLETE,
    ERROR
  }

  public Verdict verdict() {
    if (error != null) {
      return Verdict.ERROR;
    }
    return !violations.isEmpty()
        ? Verdict.VIOLATED
        : coverage.stop() == Stop.COMPLETE ? Verdict.VERIFIED : Verdict.INCOMPLETE;
  }

  /**
   * Bounds the chance that two states shared a fingerprint, so that one went unexplored: pairs over
   * 2^64.
   */
  public double collisionProbability() {
    double states = (double) coverage.states();
    return settings.exact() ? 0 : Math.min(1, states * Math.max(0, states - 1) / 0x1p65);
  }
}
