package dev.testlab.internal.hooks;

import org.jspecify.annotations.Nullable;

/** Runs just before the code of a service reads or writes memory that other calls may see. */
public final class Accesses {
  /** What the scope of a call also is. */
  public interface Listener {
    /** {@code owner} is null for a static field. */
    void beforeField(@Nullable Object owner, String name, boolean writes);

    /** An array is about to be used, or an object is handed to code that has no hooks. */
    void beforeUse(Object object);
  }

  private Accesses() {}

  public static void read(@Nullable Object owner, String name) {
    if (Scopes.current() instanceof Listener listener) {
      listener.beforeField(owner, name, false);
    }
  }

  public static void write(@Nullable Object owner, String name) {
    if (Scopes.current() instanceof Listener listener) {
      listener.beforeField(owner, name, true);
    }
  }

  public static void use(@Nullable Object object) {
    if (object != null && Scopes.current() instanceof Listener listener) {
      listener.beforeUse(object);
    }
  }
}
