package dev.testlab.internal.hooks;

import dev.testlab.internal.heap.JdkAccess;
import java.lang.reflect.Proxy;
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

    /** Something happens that may touch shared memory, though no hook can tell which. */
    void beforeUnknownAccess(String words);

    /**
     * A method is about to be called whose result depends on threads that Testlab stands in for.
     */
    void beforeUncontrolled(String method);

    void beforeShutdown(Object pool);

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
      listener.beforeUnknownAccess("uses a field indirectly");
    }
  }

  public static void uncontrolled(String method) {
    if (Scopes.current() instanceof Listener listener) {
      listener.beforeUncontrolled(method);
    }
  }

  public static void shutDown(@Nullable Object pool) {
    if (pool != null && Scopes.current() instanceof Listener listener) {
      listener.beforeShutdown(pool);
    }
  }

  /** Wraps the function of an atomic's update, so that another thread can make it run again. */
  public static @Nullable Object repeatable(@Nullable Object function, Class<?> type) {
    if (function == null || !(Scopes.current() instanceof Listener listener)) {
      return function;
    }
    return Proxy.newProxyInstance(
        Accesses.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          Object result = JdkAccess.call(method, function, arguments);
          listener.beforeUnknownAccess("compares and sets");
          return result;
        });
  }
}
