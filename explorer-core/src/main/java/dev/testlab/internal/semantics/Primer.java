package dev.testlab.internal.semantics;

import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.model.ModelError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The steps in which handlers first met each class. Bytes name a class by a hash alone, so another
 * process can decode them once it has run these steps, in order; and it never builds a class
 * because a file or a message names it.
 */
final class Primer {
  record Step(Local from, Event event) {}

  private final Set<Step> steps = new LinkedHashSet<>();
  private final Shapes shapes;
  private final Map<String, Integer> lambdasOfFactories;

  /** Every process runs the factories first, and alike. */
  Primer(Shapes shapesOfFactories) {
    this.shapes = shapesOfFactories;
    this.lambdasOfFactories = shapes.numberedLambdas();
  }

  synchronized void add(Local from, Event event) {
    steps.add(new Step(from, event));
  }

  synchronized List<Step> steps() {
    return List.copyOf(steps);
  }

  /** Lambdas are numbered as they are met, so two processes could take one for another. */
  void requireLastingNames() {
    shapes
        .numberedLambdas()
        .forEach(
            (family, count) -> {
              if (count - lambdasOfFactories.getOrDefault(family, 0) > 1) {
                throw new ModelError(
                    "states or messages hold several lambdas that another process could not tell"
                        + " apart ("
                        + family
                        + "); keep each in a static final field");
              }
            });
  }
}
