package dev.testlab.internal.codec;

import dev.testlab.internal.heap.PerClass;
import org.objenesis.ObjenesisStd;
import org.objenesis.instantiator.ObjectInstantiator;

/** Makes objects with no constructor run, for the codec to fill. */
public final class Blanks {
  private static final ClassValue<ObjectInstantiator<?>> INSTANTIATORS =
      new PerClass<>(type -> new ObjenesisStd(false).getInstantiatorOf(type));

  private Blanks() {}

  public static Object of(Class<?> type) {
    return INSTANTIATORS.get(type).newInstance();
  }
}
