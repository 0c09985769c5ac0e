package dev.testlab;

import org.jspecify.annotations.Nullable;

/**
 * A specification whose keys are independent: an operation reads and changes only what belongs to
 * its own key. Each key's operations are then checked by themselves, on an object of their own,
 * which makes long histories cheap.
 *
 * <p>Do not implement it if any operation, such as a count or a transfer, involves several keys.
 *
 * @param <O> its operations
 */
public interface KeyedSpecification<O> extends Specification<O> {
  /** Returns the key of {@code operation}. Keys are compared by {@code equals} or by content. */
  @Nullable Object keyOf(O operation);
}
