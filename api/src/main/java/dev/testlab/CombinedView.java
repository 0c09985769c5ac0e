package dev.testlab;

import dev.testlab.internal.api.DerivedView;
import java.util.List;
import java.util.function.Function;

/** What {@link View#map}, {@link View#of} and {@link View#all} return. */
record CombinedView<V>(List<View<?>> inputs, Function<List<Object>, V> combine)
    implements View<V>, DerivedView {}
