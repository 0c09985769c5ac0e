package dev.testlab;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * What a property reads of a state. Views start at a {@link NodeRef}; do not implement this
 * interface.
 *
 * <p>A property is evaluated once per distinct view, and a reduction may reorder the steps that a
 * view cannot see. So a property over several nodes should {@link #map} each node to just what it
 * needs before it combines them.
 *
 * <p>The functions of a view must be deterministic. They get copies: a change to one is seen by
 * nobody else. They may return {@code null}, or a map's {@code keySet()} or {@code values()}.
 *
 * @param <V> the value seen
 */
public interface View<V> {
  /** Returns the view of {@code f} applied to this one. */
  @SuppressWarnings("unchecked") // The engine passes one value per input, in order.
  default <W> View<W> map(Function<? super V, ? extends W> f) {
    requireNonNull(f, "f");
    return new CombinedView<>(List.of(this), values -> f.apply((V) values.get(0)));
  }

  /** Returns the view of all {@code views} as one list, in their order. */
  @SuppressWarnings("unchecked") // As in map.
  static <V> View<List<V>> all(List<? extends View<? extends V>> views) {
    return new CombinedView<>(List.copyOf(views), values -> (List<V>) values);
  }

  /** Returns the view of {@code f} applied to two views. */
  @SuppressWarnings("unchecked") // As in map.
  static <A, B, V> View<V> of(
      View<A> a, View<B> b, BiFunction<? super A, ? super B, ? extends V> f) {
    requireNonNull(f, "f");
    return new CombinedView<>(
        List.of(a, b), values -> f.apply((A) values.get(0), (B) values.get(1)));
  }
}
