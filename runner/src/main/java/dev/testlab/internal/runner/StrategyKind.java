package dev.testlab.internal.runner;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.learned.Audit;
import dev.testlab.internal.liveness.LivenessSearch;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.AutoSearch;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.stateless.StatelessSearch;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The strategies that a user can name: how each is built, and which options it supports. */
public enum StrategyKind {
  AUTO(
      "every state, and after the first second seeded runs beside that; the default",
      StrategyKind::auto,
      Feature.REDUCTIONS,
      Feature.CHECKPOINTS,
      Feature.SPARK),
  EXHAUSTIVE(
      "every state, and nothing else",
      request -> request.get(Setting.REDUCTIONS).search(),
      Feature.REDUCTIONS,
      Feature.CHECKPOINTS,
      Feature.SPARK),
  STATELESS(
      "optimal DPOR, which keeps no states",
      request -> LivenessSearch.before(StatelessSearch.STRATEGY)),
  RANDOM(
      "seeded runs of a model too large to exhaust",
      request -> sampling(request, false),
      Feature.SEEDS,
      Feature.SPARK),
  PCT("likewise, by priorities", request -> sampling(request, true), Feature.SEEDS, Feature.SPARK);

  /** What only some strategies have. */
  public enum Feature {
    /** It samples runs, and so is never complete. */
    SEEDS,
    REDUCTIONS,
    CHECKPOINTS,
    SPARK
  }

  @SuppressWarnings("ImmutableEnumChecker") // It captures nothing.
  private final Function<Request, Strategy> factory;

  @SuppressWarnings("ImmutableEnumChecker") // It is an immutable set.
  private final Set<Feature> features;

  private final String summary;

  StrategyKind(String summary, Function<Request, Strategy> factory, Feature... features) {
    this.summary = summary;
    this.factory = factory;
    this.features = Set.of(features);
  }

  /** An audit compares two exhaustive searches, to which seeded runs add nothing. */
  private static Strategy auto(Request request) {
    Strategy exhaustive = request.get(Setting.REDUCTIONS).search();
    return request.get(Setting.AUDIT)
        ? exhaustive
        : AutoSearch.of(exhaustive, request.get(Setting.SEED), AutoSearch.Timing.DEFAULT);
  }

  private static Strategy sampling(Request request, boolean byPriority) {
    return new Sampling(
        byPriority,
        request.get(Setting.SWARM),
        request.get(Setting.SEED),
        request.get(Setting.SAMPLES));
  }

  public static String help() {
    return Stream.of(values())
        .map(kind -> kind.word() + " (" + kind.summary + ")")
        .collect(joining(", ", "", "."));
  }

  public static List<String> words() {
    return Stream.of(values()).map(StrategyKind::word).toList();
  }

  public static StrategyKind parse(String word) {
    if (!words().contains(word)) {
      throw new InputException(Suggestions.mustBeOneOf("--strategy", word, words()));
    }
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }

  public boolean isSeeded() {
    return has(Feature.SEEDS);
  }

  Strategy build(Request request) {
    Strategy strategy = factory.apply(request);
    return request.get(Setting.AUDIT) ? Audit.of(strategy) : strategy;
  }
}
