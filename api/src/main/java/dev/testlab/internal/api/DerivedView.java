package dev.testlab.internal.api;

import dev.testlab.View;
import java.util.List;
import java.util.function.Function;

/** A view computed from other views. {@code combine} gets one value per input, in order. */
public record DerivedView<V>(List<View<?>> inputs, Function<List<Object>, V> combine)
    implements View<V> {}
