package dev.testlab;

import org.jspecify.annotations.Nullable;

/**
 * What an object does when its operations come one at a time: see {@link Setup#linearizable}. It is
 * ordinary mutable Java, is copied like a node's field, and must be deterministic.
 *
 * @param <O> its operations
 */
@FunctionalInterface
public interface Specification<O> {
  /**
   * Performs {@code operation}, and returns its result. Results are compared by {@code equals} or
   * by content. To throw says that the operation cannot happen now, which rules out the order being
   * tried and no other.
   */
  @Nullable Object apply(O operation);
}
