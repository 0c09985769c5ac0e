package dev.testlab.internal.stateless;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.search.Control;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.search.Statistics;
import dev.testlab.internal.shrink.Shrinker;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks the states of a stateless search, and keeps the first violation of each property. */
final class Verdicts {
  final Map<String, Counterexample> found = new LinkedHashMap<>();
  final BitSet reached = new BitSet();

  /** Never cancelled, so that a violation that has been found is also reported. */
  final Semantics semantics;

  private final Semantics forShrinking;
  private final Statistics statistics;
  private final List<PropertySpec> properties;
  private final boolean hasAtEnd;

  /** For each {@code sometimes}: the length of the path at hand where it first held. */
  private final int[] heldAt;

  Verdicts(Semantics semantics, Control control, Statistics statistics) {
    this.semantics = semantics;
    this.forShrinking = semantics.fork(control::isOverdue);
    this.statistics = statistics;
    this.properties = semantics.definition.properties();
    this.heldAt = new int[properties.size()];
    Arrays.fill(heldAt, Integer.MAX_VALUE);
    this.hasAtEnd = semantics.definition.has(PropertySpec.Kind.AT_END);
  }

  /** Checks the last state of {@code path}. */
  void check(List<Frame> path, List<Move> starts) {
    int[] state = path.get(path.size() - 1).state;
    for (int property = 0; property < heldAt.length; property++) {
      heldAt[property] = heldAt[property] < path.size() ? heldAt[property] : Integer.MAX_VALUE;
    }
    Move last = path.size() > 1 ? path.get(path.size() - 2).move() : null;
    if (last != null && last.thrown != null) {
      report(PropertySpec.NO_EXCEPTION, path, starts);
      return;
    }
    boolean isEnd = hasAtEnd && semantics.isEnd(state, 0);
    for (int property = 0; property < properties.size(); property++) {
      PropertySpec.Kind kind = properties.get(property).kind();
      if (kind == PropertySpec.Kind.AT_END ? isEnd : last == null || last.visible) {
        statistics.recordView(semantics, property, state, 0);
        Truth truth = semantics.ends.truth(property, state, 0);
        reached.set(property, reached.get(property) || truth == Truth.TRUE);
        if (truth == Truth.TRUE && kind == PropertySpec.Kind.SOMETIMES) {
          heldAt[property] = Math.min(heldAt[property], path.size());
        }
        if (truth.violates(kind)) {
          report(properties.get(property).name(), path, starts);
        }
      }
    }
  }

  /** Counts the execution that the last state checked is the end of. */
  void countExecution() {
    for (int property = 0; property < heldAt.length; property++) {
      if (heldAt[property] != Integer.MAX_VALUE) {
        statistics.add(property, 1);
      }
    }
  }

  private void report(String invariant, List<Frame> path, List<Move> starts) {
    if (found.containsKey(invariant)) {
      return;
    }
    List<Move> steps = new ArrayList<>();
    for (int depth = 0; depth < path.size() - 1; depth++) {
      // A step that threw changed nothing, so the run is as real without it.
      if (path.get(depth).move().thrown == null || depth == path.size() - 2) {
        steps.add(path.get(depth).move());
      }
    }
    found.put(
        invariant, Shrinker.minimize(new Counterexample(invariant, starts, steps), forShrinking));
  }
}
