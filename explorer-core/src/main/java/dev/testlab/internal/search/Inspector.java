package dev.testlab.internal.search;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.semantics.Move;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StateSpace;
import dev.testlab.internal.semantics.Truth;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks states against the properties for one worker, and reports to the findings. Hot. */
final class Inspector {
  private final StateSpace space;
  private final Semantics semantics;
  private final Findings findings;
  private final PropertySpec.Kind[] kinds;
  private final boolean hasAtEnd;
  private final boolean[] reached;

  /** The depth at which each property was first violated; deeper violations are of no interest. */
  private final int[] violatedAt;

  Inspector(StateSpace space, Findings findings) {
    this.space = space;
    this.semantics = space.semantics();
    this.findings = findings;
    List<PropertySpec> properties = semantics.table.definition.properties();
    this.kinds = new PropertySpec.Kind[properties.size()];
    Arrays.setAll(kinds, property -> properties.get(property).kind());
    this.hasAtEnd = semantics.table.definition.has(PropertySpec.Kind.AT_END);
    this.reached = new boolean[kinds.length];
    this.violatedAt = new int[kinds.length + 1];
    Arrays.fill(violatedAt, Integer.MAX_VALUE);
  }

  /**
   * Checks a new state, reached from {@code parent} by its move number {@code ordinal}. The parent
   * has been checked, so a property that does not see the move is skipped.
   */
  void checkNew(int[] states, int at, @Nullable Move move, int depth, long parent, int ordinal) {
    for (int property = 0; property < kinds.length; property++) {
      if (kinds[property] != PropertySpec.Kind.AT_END
          && (move == null || semantics.properties.sees(property, move))) {
        check(property, states, at, depth, parent, ordinal);
      }
    }
  }

  /** Checks {@code state}, which is about to be expanded, if it is an end. */
  void checkEnd(int[] states, int at, int depth, long state) {
    if (hasAtEnd && space.isEnd(states, at)) {
      for (int property = 0; property < kinds.length; property++) {
        if (kinds[property] == PropertySpec.Kind.AT_END) {
          check(property, states, at, depth, state, Findings.NO_MOVE);
        }
      }
    }
  }

  /** Reports that {@code move} throws in a state. */
  void reportThrow(int[] states, int at, Move move, int depth, long parent, int ordinal) {
    if (depth <= violatedAt[kinds.length]) {
      violatedAt[kinds.length] = depth;
      int faults = semantics.table.layout.faultsUsed(states, at) + move.faults();
      findings.add(
          new Findings.Finding(
              kinds.length,
              depth,
              faults,
              semantics.fingerprint(states, at) + move.event.hash,
              parent,
              ordinal));
    }
  }

  private void check(int property, int[] states, int at, int depth, long state, int ordinal) {
    Truth truth = semantics.properties.truth(property, states, at);
    if (truth.violates(kinds[property])) {
      if (depth <= violatedAt[property]) {
        violatedAt[property] = depth;
        findings.add(
            new Findings.Finding(
                property,
                depth,
                semantics.table.layout.faultsUsed(states, at),
                semantics.fingerprint(states, at),
                state,
                ordinal));
      }
    } else if (truth == Truth.TRUE && !reached[property]) {
      reached[property] = true;
      findings.markReached(property);
    }
  }
}
