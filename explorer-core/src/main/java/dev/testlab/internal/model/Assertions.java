package dev.testlab.internal.model;

import dev.testlab.internal.codec.Fields;
import java.lang.reflect.Field;

/** Sees to it that an {@code assert} in a model is checked, with or without {@code -ea}. */
public final class Assertions {
  private static volatile boolean turnedOnLate;

  private Assertions() {}

  /** Tells whether the JVM has run without assertions, so that some class may still be without. */
  public static boolean wereTurnedOnLate() {
    return turnedOnLate;
  }

  /** Turns assertions on for every class that the loader of {@code type} has yet to initialise. */
  public static void enableFor(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    if (loader != null && !type.desiredAssertionStatus()) {
      loader.setDefaultAssertionStatus(true);
      turnedOnLate = true;
    }
  }

  /**
   * Refuses a class that was initialised too early for that, since its asserts would pass unseen.
   */
  public static void requireOn(Class<?> type) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals("$assertionsDisabled")
            && field.trySetAccessible()
            && Boolean.TRUE.equals(Fields.getStatic(field))) {
          throw new InputException(
              "assertions are off in "
                  + owner.getName()
                  + ", so its assert statements would not be checked; run the JVM with -ea");
        }
      }
    }
  }
}
