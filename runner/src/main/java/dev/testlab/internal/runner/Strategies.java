package dev.testlab.internal.runner;

import dev.testlab.internal.dpor.Audit;
import dev.testlab.internal.dpor.ReducedSearch;
import dev.testlab.internal.dpor.Reduction;
import dev.testlab.internal.dpor.Tuning;
import dev.testlab.internal.liveness.LivenessSearch;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.sampling.Sampling;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.stateless.StatelessSearch;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Picks the search that a request asks for. */
public final class Strategies {
  public static final List<String> NAMES = List.of("exhaustive", "stateless", "random", "pct");
  public static final List<String> SEEDED = List.of("random", "pct");

  private Strategies() {}

  static Strategy of(Request request) {
    Strategy exhaustive = exhaustive(request.reduction.strip().toLowerCase(Locale.ROOT));
    Strategy strategy =
        switch (request.strategy) {
          case "exhaustive" -> exhaustive;
          case "stateless" -> StatelessSearch.STRATEGY;
          case "random", "pct" ->
              new Sampling(
                  request.strategy.equals("pct"), request.swarm, request.seed, request.samples);
          default ->
              throw new InputException(
                  Suggestions.mustBeOneOf("--strategy", request.strategy, NAMES));
        };
    boolean isNone = exhaustive == LevelSearch.UNREDUCED;
    if (strategy != exhaustive && !isNone && !request.reduction.equals("auto")) {
      throw new InputException(
          "--strategy "
              + request.strategy
              + (request.isSeeded() ? " uses no reduction" : " has a reduction of its own")
              + "; leave --reduction out");
    }
    if (request.audit && request.isSeeded()) {
      throw new InputException(
          "--audit compares two complete searches, and a seeded one is never complete; leave one of"
              + " them out");
    }
    if (request.audit && strategy == exhaustive && isNone) {
      throw new InputException(
          "--audit compares a reduced search with an unreduced one; leave --reduction none out");
    }
    return request.isSeeded()
        ? strategy
        : new LivenessSearch(request.audit ? new Audit(strategy) : strategy);
  }

  private static Strategy exhaustive(String reduction) {
    if (reduction.equals("auto") || reduction.equals("none")) {
      return reduction.equals("auto") ? ReducedSearch.auto() : LevelSearch.UNREDUCED;
    }
    List<String> words = Stream.of(Reduction.values()).map(Reduction::word).toList();
    Set<Reduction> wanted = EnumSet.noneOf(Reduction.class);
    for (String word : reduction.split(" *, *", -1)) {
      if (!words.contains(word)) {
        throw new InputException(
            "--reduction must be auto, none, or a comma list of "
                + String.join(", ", words)
                + "; not '"
                + word
                + "'."
                + Suggestions.didYouMean(word, words));
      }
      wanted.add(Reduction.valueOf(word.toUpperCase(Locale.ROOT)));
    }
    return ReducedSearch.of(wanted, Tuning.DEFAULT);
  }
}
