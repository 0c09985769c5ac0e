package dev.testlab.internal.replay;

import dev.testlab.internal.liveness.LivenessSearch;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.LevelSearch;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Semantics;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Searches a model from its start, for a fixed number of states. A wrong fix such as five tries in
 * the place of one moves a failure far from its trace, but seldom far from the start.
 */
final class WiderSearch {
  private static final long MAX_STATES = 20_000;

  /** Each step of an opaque node replays its past. */
  private static final long MAX_STATES_IF_OPAQUE = 1_000;

  private static final long MAX_SEEDED_RUNS = 500;

  private WiderSearch() {}

  /** Leaving the {@code unlikely} moves out at first takes the same budget much deeper. */
  static Coverage run(
      Semantics semantics, Control control, String invariant, Predicate<Move> unlikely) {
    Map<Move, Boolean> answers = new HashMap<>();
    semantics.table.avoided = move -> answers.computeIfAbsent(move, unlikely::test);
    try {
      Coverage narrow = search(semantics, control);
      if (!answers.containsValue(true)
          || narrow.counterexamples().stream().anyMatch(run -> run.invariant().equals(invariant))) {
        return narrow;
      }
    } finally {
      semantics.table.avoided = null;
    }
    return search(semantics, control);
  }

  /** Only seeded runs know virtual time. For those, the budget counts steps. */
  private static Coverage search(Semantics semantics, Control control) {
    Definition definition = semantics.table.definition;
    boolean isOpaque = definition.nodes().stream().anyMatch(node -> node.opaque() != null);
    boolean isTimed = definition.hasVirtualTime();
    Strategy strategy =
        isTimed ? new Sampling(false, true, 0, 1) : new LivenessSearch(LevelSearch.UNREDUCED);
    Settings settings =
        new Settings(
            1,
            false,
            false,
            true,
            isOpaque ? MAX_STATES_IF_OPAQUE : MAX_STATES,
            Integer.MAX_VALUE,
            MAX_SEEDED_RUNS);
    Coverage coverage = strategy.search(semantics.table, settings, control);
    semantics.handlers.requireTime();
    return coverage;
  }
}
