package dev.testlab;

import dev.testlab.internal.api.Outside;
import java.util.List;

/**
 * A declared node, and the view of its fields. Those of a node that is down are as the factory and
 * its {@link Durable} fields leave them.
 *
 * @param <N> the node's class
 */
public interface NodeRef<N> extends View<N> {
  /**
   * Returns the view of whether the node is running, and has not {@linkplain Setup#crashes
   * crashed}.
   */
  default View<Boolean> isUp() {
    return new OutsideView(this).map(Outside.Seen::isUp);
  }

  /**
   * Returns the view of the node's {@linkplain Context#effect effects} of one type. Their order
   * means nothing.
   */
  default <E> View<List<E>> effects(Class<E> type) {
    if (type.isPrimitive()) {
      throw new IllegalArgumentException(
          "no effect is of the primitive type " + type + "; name its wrapper class");
    }
    return new OutsideView(this)
        .map(seen -> seen.effects().stream().filter(type::isInstance).map(type::cast).toList());
  }
}
