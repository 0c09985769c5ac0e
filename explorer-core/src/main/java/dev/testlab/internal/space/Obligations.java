package dev.testlab.internal.space;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import java.util.Arrays;

/**
 * Keeps, in each state, whether the run that led to it owes each liveness property a response. So a
 * search can judge an end or a cycle without knowing how it got there. Each {@link Semantics} has
 * its own.
 */
public final class Obligations {
  private final Definition definition;
  private final Layout layout;
  private final PropertyChecker checker;

  /** In the order of their flags. */
  private final int[] properties;

  Obligations(Definition definition, Layout layout, PropertyChecker checker) {
    this.definition = definition;
    this.layout = layout;
    this.checker = checker;
    this.properties = definition.propertiesOf(PropertySpec.Kind::isLiveness);
  }

  /** Takes the index of a liveness property. */
  public boolean isOwed(int property, int[] states, int at) {
    return states[at + layout.obligations + Arrays.binarySearch(properties, property)] != 0;
  }

  /** Brings the flags of a state up to date with the move that has just made it. */
  void update(int[] states, int at, Move move) {
    boolean isStart = move.event.kind == Event.Kind.START;
    // Nodes start in their order, and a property can be asked only once all have.
    if (isStart && move.from.node < layout.nodes - 1) {
      return;
    }
    for (int i = 0; i < properties.length; i++) {
      Truth truth = checker.truth(properties[i], states, at);
      if (truth == Truth.TRUE) {
        states[at + layout.obligations + i] = 0;
      } else if (truth == Truth.TRIGGERED
          || (isStart && definition.kindOf(properties[i]) == PropertySpec.Kind.EVENTUALLY)) {
        states[at + layout.obligations + i] = 1;
      }
    }
  }
}
