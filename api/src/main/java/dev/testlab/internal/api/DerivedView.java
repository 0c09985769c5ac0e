package dev.testlab.internal.api;

import java.util.List;
import java.util.function.Function;

/** A view computed from other views. */
public interface DerivedView {
  List<?> inputs();

  /** Returns the function that gets one value per input, in order. */
  Function<List<Object>, ?> combine();
}
