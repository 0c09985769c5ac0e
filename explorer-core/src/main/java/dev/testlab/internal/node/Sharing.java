package dev.testlab.internal.node;

import dev.testlab.Durable;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.Snapshot;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.ModelError;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks at what a factory builds for sharing that copying would cut. A copy that went on without it
 * would behave unlike the user's code, and could be verified where the code is wrong.
 */
public final class Sharing {

  private Sharing() {}

  /**
   * A constant comes from the factory, and would go on looking at the factory's own state objects.
   */
  static void refuseConstantsOverState(NodeClass node, Codec codec) {
    Object built = node.create();
    List<Object> parts = codec.mutablePartsOf(node.stateOf(built, node.state, codec));
    for (int i = 0; i < node.constants.size(); i++) {
      Object constant = node.constants.get(built, i);
      if (reaches(constant, parts, built)) {
        throw new ModelError(
            "the @Constant field "
                + node.nameOf(node.constants, i)
                + " shares a mutable object with the node's state, and would lose it when the node"
                + " is copied; give each its own, or make the field state");
      }
    }
  }

  /**
   * A restart puts the old object into the durable field, and leaves the factory's new one with the
   * others.
   */
  static void refuseVolatileOverDurable(NodeClass node, Codec codec) {
    Object built = node.create();
    List<Object> parts = codec.mutablePartsOf(node.stateOf(built, node.durable, codec));
    for (int i = 0; i < node.state.size(); i++) {
      if (!node.state.list().get(i).isAnnotationPresent(Durable.class)
          && reaches(node.state.get(built, i), parts, built)) {
        throw new InputException(
            "the field "
                + node.nameOf(node.state, i)
                + " is built around a @Durable field's object, and after a restart would hold a new"
                + " one while that field gets the old; connect the two in onStart, not in the"
                + " constructor");
      }
    }
  }

  /** What is reached through the node itself stays right when the node is refilled. */
  private static boolean reaches(@Nullable Object root, List<Object> parts, Object node) {
    Set<Object> reached = Heap.reachable(Arrays.asList(root), object -> object != node);
    return parts.stream().anyMatch(part -> reached.contains(part) && canChange(part));
  }

  private static boolean canChange(Object part) {
    Snapshot snapshot = new Snapshot(type -> true);
    snapshot.add("", part);
    return snapshot.size() > 0;
  }
}
