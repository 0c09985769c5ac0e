package dev.testlab.internal.hooks;

import org.jspecify.annotations.Nullable;

/** Runs just before the code of a service reads or writes memory that other calls may see. */
public final class Accesses {
  /** What the scope of a call also is. */
  public interface Listener {
    /** {@code owner} is null for a static field. */
    void beforeField(@Nullable Object owner, String name, boolean writes);

    /**
     * An array is about to be used, or an object is handed to code that has no hooks. {@code walks}
     * if that goes through it without its lock.
     */
    void beforeUse(Object object, boolean walks);

    /**
     * Some field is about to be used through reflection, a field updater or a {@code VarHandle}.
     */
    void beforeIndirectAccess();

    /** One key of a map is about to be changed, which a concurrent map does under a lock. */
    void beforeChange(Object map, @Nullable Object key);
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
      listener.beforeUse(object, false);
    }
  }

  public static void change(@Nullable Object map, @Nullable Object key) {
    if (map != null && Scopes.current() instanceof Listener listener) {
      listener.beforeChange(map, key);
    }
  }

  public static void walk(@Nullable Object collection) {
    if (collection != null && Scopes.current() instanceof Listener listener) {
      listener.beforeUse(collection, true);
    }
  }

  public static void indirectly() {
    if (Scopes.current() instanceof Listener listener) {
      listener.beforeIndirectAccess();
    }
  }
}
