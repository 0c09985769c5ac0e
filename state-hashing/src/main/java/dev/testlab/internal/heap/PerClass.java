package dev.testlab.internal.heap;

import java.util.function.Function;

/**
 * A value that is computed once for each class, and does not keep that class from being unloaded.
 */
public final class PerClass<T> extends ClassValue<T> {
  private final Function<Class<?>, T> compute;

  public PerClass(Function<Class<?>, T> compute) {
    this.compute = compute;
  }

  @Override
  protected T computeValue(Class<?> type) {
    return compute.apply(type);
  }
}
