package dev.testlab.internal.hooks;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Keeps the scope of each thread. */
public final class Scopes {
  private static final ThreadLocal<Slot> SLOT =
      new ThreadLocal<>() {
        @Override
        protected Slot initialValue() {
          return new Slot();
        }
      };

  private static final class Slot {
    @Nullable Scope scope;
    int variations;
  }

  private Scopes() {}

  public static @Nullable Scope current() {
    return SLOT.get().scope;
  }

  static @Nullable Scheduler scheduler() {
    Scope scope = current();
    return scope == null ? null : scope.scheduler();
  }

  /** Sets this thread's scope, and returns the one to put back. */
  public static @Nullable Scope swap(@Nullable Scope scope) {
    Slot slot = SLOT.get();
    Scope before = slot.scope;
    slot.scope = scope;
    return before;
  }

  /** Returns the scope, for a hook whose answer would differ from one JVM to the next. */
  static @Nullable Scope varying() {
    Slot slot = SLOT.get();
    slot.variations++;
    return slot.scope;
  }

  /** Sets this thread's count of such answers, and returns what it was. */
  public static int swapVariations(int count) {
    Slot slot = SLOT.get();
    int before = slot.variations;
    slot.variations = count;
    return before;
  }

  /**
   * Returns the innermost line of the user's own code, or else of a library, as in {@code
   * Shop.java:12}.
   */
  public static String line() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames -> {
              String library = "";
              for (Iterator<StackWalker.StackFrame> all = frames.iterator(); all.hasNext(); ) {
                StackWalker.StackFrame frame = all.next();
                if (frame.getDeclaringClass().getClassLoader() instanceof Initialisers.Loader loader
                    // A synchronized method takes its monitor before its first line.
                    && (frame.getLineNumber() >= 0 || frame.getFileName() == null)) {
                  String line =
                      frame.getFileName() == null
                          ? frame.getClassName()
                          : frame.getFileName() + ":" + frame.getLineNumber();
                  if (loader.isOwn(frame.getDeclaringClass())) {
                    return line;
                  }
                  library = library.isEmpty() ? line : library;
                }
              }
              return library;
            });
  }

  /** Tells whether the innermost rewritten code is the user's own, and no library's. */
  public static boolean isCalledByOwnCode() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                    .filter(type -> type.getClassLoader() instanceof Initialisers.Loader)
                    .findFirst())
        .filter(
            type ->
                type.getClassLoader() instanceof Initialisers.Loader loader && loader.isOwn(type))
        .isPresent();
  }
}
