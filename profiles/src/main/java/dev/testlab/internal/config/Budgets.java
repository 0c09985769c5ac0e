package dev.testlab.internal.config;

import dev.testlab.internal.reports.Text;
import dev.testlab.internal.runner.Quantities;
import dev.testlab.internal.runner.Replays;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The limits of a profile, or of one of its models.
 *
 * @param time of the whole profile; for a model, the most that one search of it may take
 * @param steps of one run; for an exhaustive search, its depth
 * @param shrinkTime for all the failures of one search
 * @param shrinkAttempts for one failure
 * @param artifactBytes of one failure's folder
 */
public record Budgets(
    Duration time,
    int steps,
    long states,
    long seeds,
    Duration shrinkTime,
    long shrinkAttempts,
    long artifactBytes,
    int retainedArtifacts) {
  static final Budgets DEFAULT =
      new Budgets(
          Duration.ofMinutes(10),
          Integer.MAX_VALUE,
          Long.MAX_VALUE,
          Long.MAX_VALUE,
          Replays.SHRINK_TIME,
          Replays.SHRINK_ATTEMPTS,
          20 << 20,
          50);

  static final List<String> KEYS =
      List.of(
          "time",
          "steps",
          "states",
          "seeds",
          "shrink_time",
          "shrink_attempts",
          "artifact_size",
          "retained_artifacts");

  /** Those that a model may set for itself. */
  static final List<String> KEYS_OF_A_MODEL = KEYS.subList(0, KEYS.indexOf("artifact_size"));

  private static final Duration MAX_TIME = Duration.ofDays(365);

  /** Returns these budgets with what {@code yaml} sets in their place. */
  Budgets with(Yaml yaml) {
    return new Budgets(
        yaml.get("time").or(time, Budgets::duration),
        yaml.get("steps").or(steps, value -> (int) value.integer(1, Integer.MAX_VALUE)),
        yaml.get("states").or(states, Budgets::count),
        yaml.get("seeds").or(seeds, Budgets::count),
        yaml.get("shrink_time").or(shrinkTime, Budgets::duration),
        yaml.get("shrink_attempts").or(shrinkAttempts, Budgets::count),
        yaml.get("artifact_size").or(artifactBytes, value -> value.parse(Quantities::bytes)),
        yaml.get("retained_artifacts")
            .or(retainedArtifacts, value -> (int) value.integer(1, Integer.MAX_VALUE)));
  }

  private static long count(Yaml value) {
    return value.integer(1, Long.MAX_VALUE);
  }

  private static Duration duration(Yaml value) {
    Duration duration = value.parse(Quantities::duration);
    if (duration.isZero() || duration.compareTo(MAX_TIME) > 0) {
      throw value.mistake("a time must be more than 0, and at most 365 days");
    }
    return duration;
  }

  /** Returns each budget that has a limit, by its key. */
  public Map<String, String> show() {
    List<String> values =
        List.of(
            Quantities.show(time),
            steps == Integer.MAX_VALUE ? "" : Text.number(steps),
            states == Long.MAX_VALUE ? "" : Text.number(states),
            seeds == Long.MAX_VALUE ? "" : Text.number(seeds),
            Quantities.show(shrinkTime),
            Text.number(shrinkAttempts),
            Quantities.showBytes(artifactBytes),
            Text.number(retainedArtifacts));
    Map<String, String> shown = new LinkedHashMap<>();
    for (int i = 0; i < KEYS.size(); i++) {
      shown.put(KEYS.get(i), values.get(i));
    }
    shown.values().removeIf(String::isEmpty);
    return shown;
  }
}
