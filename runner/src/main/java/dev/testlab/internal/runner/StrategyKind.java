package dev.testlab.internal.runner;

import dev.testlab.internal.learned.Audit;
import dev.testlab.internal.liveness.LivenessSearch;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.stateless.StatelessSearch;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The strategies that a user can name: how each is built, and which options it supports. */
public enum StrategyKind {
  EXHAUSTIVE(
      request -> request.reductions.search(),
      Feature.REDUCTIONS,
      Feature.CHECKPOINTS,
      Feature.SPARK),
  STATELESS(request -> StatelessSearch.STRATEGY),
  RANDOM(request -> sampling(request, false), Feature.SEEDS, Feature.SPARK),
  PCT(request -> sampling(request, true), Feature.SEEDS, Feature.SPARK);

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

  StrategyKind(Function<Request, Strategy> factory, Feature... features) {
    this.factory = factory;
    this.features = Set.of(features);
  }

  private static Strategy sampling(Request request, boolean byPriority) {
    return new Sampling(byPriority, request.swarm, request.seed, request.samples);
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

  /** A systematic search also checks liveness, and may be audited. */
  Strategy build(Request request) {
    Strategy strategy = factory.apply(request);
    return isSeeded()
        ? strategy
        : new LivenessSearch(request.audit ? new Audit(strategy) : strategy);
  }
}
