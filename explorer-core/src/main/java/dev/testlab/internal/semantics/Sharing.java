package dev.testlab.internal.semantics;

import dev.testlab.Durable;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Fields;
import dev.testlab.internal.codec.Owned;
import dev.testlab.internal.codec.Reachability;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.InputException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks at what a factory builds for sharing that copying would cut. A copy that went on without it
 * would behave unlike the user's code, and could be verified where the code is wrong.
 */
final class Sharing {
  private static final String PROBE = "probe";

  private Sharing() {}

  /**
   * A constant comes from the factory, and would go on looking at the factory's own state objects.
   */
  static void refuseConstantsOverState(NodeClass node, Codec codec) {
    Object built = node.create();
    List<Object> parts = codec.mutablePartsOf(node.stateOf(built, node.state, codec));
    for (int i = 0; i < node.constants.size(); i++) {
      Object constant = node.constants.get(built, i);
      if (Reachability.reaches(constant, parts, built) || isViewOf(constant, parts, codec)) {
        throw new InputException(
            "the @Constant field "
                + node.nameOf(node.constants, i)
                + " shares a mutable object with the node's state, and would lose it when the node"
                + " is copied; give each its own, or make the field state");
      }
    }
  }

  /** A view hides what backs it, so this changes each collection for a moment and looks. */
  @SuppressWarnings("unchecked") // The probe is taken out again before anyone can read it.
  private static boolean isViewOf(@Nullable Object constant, List<Object> parts, Codec codec) {
    byte[] before = NodeClass.contentOf(constant, codec);
    for (int i = 0; before != null && i < parts.size(); i++) {
      byte[] during = before;
      try {
        if (parts.get(i) instanceof Map<?, ?> map && !map.containsKey(PROBE)) {
          ((Map<Object, Object>) map).put(PROBE, PROBE);
          during = NodeClass.contentOf(constant, codec);
          map.remove(PROBE);
        } else if (parts.get(i) instanceof Collection<?> elements
            && !elements.contains(PROBE)
            && ((Collection<Object>) elements).add(PROBE)) {
          during = NodeClass.contentOf(constant, codec);
          elements.remove(PROBE);
        }
      } catch (RuntimeException refused) {
        // It takes no such element, and so cannot be probed.
      }
      if (!Arrays.equals(before, during)) {
        return true;
      }
    }
    return false;
  }

  /**
   * A restart puts the old object into the durable field, and leaves the factory's new one with the
   * others.
   */
  static void refuseVolatileOverDurable(NodeClass node, Codec codec) {
    Object built = node.create();
    List<Object> parts = codec.mutablePartsOf(node.stateOf(built, node.durable, codec));
    for (int i = 0; i < node.state.size(); i++) {
      Field field = node.state.list().get(i);
      if (!field.isAnnotationPresent(Durable.class)
          && (Reachability.reaches(node.state.get(built, i), parts, built)
              || holdsAny(
                  node.stateOf(built, node.state.where(field::equals), codec), parts, codec))) {
        throw new InputException(
            "the field "
                + node.nameOf(node.state, i)
                + " is built around a @Durable field's object, and after a restart would hold a new"
                + " one while that field gets the old; connect the two in onStart, not in the"
                + " constructor");
      }
    }
  }

  /** Only the codec sees what is behind a wrapper, a view or a buffer. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean holdsAny(Owned field, List<Object> parts, Codec codec) {
    try {
      return codec.mutablePartsOf(field).stream()
          .anyMatch(held -> parts.stream().anyMatch(part -> part == held));
    } catch (UnsupportedValueException e) {
      // The field is refused when the node is first copied, unless onStart replaces it.
      return false;
    }
  }

  /** Returns the state fields of {@code node} whose mutable object another node is given too. */
  static Fields sharedFields(NodeClass node, NodeClass[] all, Codec codec) {
    Set<Field> shared = new HashSet<>();
    for (int i = 0; i < node.state.size(); i++) {
      Object value = node.state.get(node.prototype, i);
      for (NodeClass other : all) {
        for (int j = 0; other != node && value != null && j < other.state.size(); j++) {
          if (other.state.get(other.prototype, j) == value
              && !codec.mutablePartsOf(value).orElse(List.of()).isEmpty()) {
            shared.add(node.state.list().get(i));
          }
        }
      }
    }
    return node.state.where(shared::contains);
  }
}
