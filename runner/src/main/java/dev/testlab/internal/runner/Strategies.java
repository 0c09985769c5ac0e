package dev.testlab.internal.runner;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.search.Strategy;
import java.util.List;

/** Picks the search that a request asks for. */
final class Strategies {
  private Strategies() {}

  static Strategy of(Request request) {
    if (!request.strategy.equals("exhaustive")) {
      throw new InputException("--strategy must be exhaustive, not '" + request.strategy + "'");
    }
    if (!List.of("auto", "none").contains(request.reduction)) {
      throw new InputException("--reduction must be auto or none, not '" + request.reduction + "'");
    }
    return LevelSearch.UNREDUCED;
  }
}
