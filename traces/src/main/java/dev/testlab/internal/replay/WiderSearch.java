package dev.testlab.internal.replay;

import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.node.Simulation;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Coverage;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.search.Strategy;
import dev.testlab.internal.seeded.Sampling;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Searches a model from its start, for a fixed number of states. A wrong fix such as five tries in
 * the place of one moves a failure far from its trace, but seldom far from the start.
 */
final class WiderSearch {
  private static final long MAX_STATES = 20_000;

  /** Each step of an opaque node, or of an app with a history, replays its past. */
  private static final long MAX_STATES_IF_OPAQUE = 1_000;

  private static final long MAX_SEEDED_RUNS = 500;

  private WiderSearch() {}

  /** Leaving the {@code unlikely} moves out at first takes the same budget much deeper. */
  static Coverage run(
      Semantics semantics, Control control, String invariant, Predicate<Move> unlikely) {
    Map<Move, Boolean> answers = new HashMap<>();
    Coverage narrow =
        search(semantics.avoiding(move -> answers.computeIfAbsent(move, unlikely::test)), control);
    boolean isViolated =
        narrow.counterexamples().stream().anyMatch(run -> run.invariant().equals(invariant));
    return isViolated || !answers.containsValue(true) ? narrow : search(semantics, control);
  }

  /** Only seeded runs know virtual time. For those, the budget counts steps. */
  private static Coverage search(Semantics semantics, Control control) {
    Definition definition = semantics.definition;
    Simulation services = semantics.nodes.simulation;
    boolean isOpaque =
        (services != null && services.bounds().keepsHistory())
            || definition.nodes().stream()
                .anyMatch(
                    node ->
                        node.opaque() != null && node.index() != definition.world().servicesNode);
    boolean isTimed = definition.hasVirtualTime();
    Strategy strategy = isTimed ? new Sampling(false, true, 0, 1) : UnreducedSearch.STRATEGY;
    Settings settings =
        Settings.within(
            isOpaque ? MAX_STATES_IF_OPAQUE : MAX_STATES, Integer.MAX_VALUE, MAX_SEEDED_RUNS);
    Coverage coverage = strategy.search(semantics, settings, control);
    semantics.handlers.requireTime();
    return coverage;
  }
}
