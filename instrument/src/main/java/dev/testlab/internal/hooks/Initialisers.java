package dev.testlab.internal.hooks;

import java.lang.invoke.MethodHandles;

/** Tells the loader of a rewritten class when its static initialiser begins and ends. */
public final class Initialisers {
  /** The loader of rewritten classes. */
  public interface Loader {
    /** Tells the user's own classes from those of libraries. */
    boolean isOwn(Class<?> type);

    void begin(Class<?> type);

    void end(Class<?> type, boolean hasSucceeded);
  }

  private Initialisers() {}

  // A lookup names the caller's class even in class files too old for a class literal.

  public static void begin(MethodHandles.Lookup caller) {
    ((Loader) caller.lookupClass().getClassLoader()).begin(caller.lookupClass());
  }

  public static void end(MethodHandles.Lookup caller) {
    ((Loader) caller.lookupClass().getClassLoader()).end(caller.lookupClass(), true);
  }

  public static void fail(MethodHandles.Lookup caller) {
    ((Loader) caller.lookupClass().getClassLoader()).end(caller.lookupClass(), false);
  }
}
