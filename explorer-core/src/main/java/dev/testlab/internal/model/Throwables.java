package dev.testlab.internal.model;

/** Describes what users' code threw. */
public final class Throwables {
  /** How HotSpot and the JDK's classes refuse a length. */
  private static final String[] TOO_LONG = {
    "exceeds VM limit",
    "exceeds implementation limit",
    "too large",
    "String length out of range",
    "String size is",
    "exceeding maximum size"
  };

  private Throwables() {}

  /**
   * Tells whether the JVM has run out of memory. An array or string that is too long for any heap
   * gives the same class of error, but is the fault of the code that asked for it.
   */
  public static boolean isOutOfMemory(Throwable thrown) {
    return thrown instanceof OutOfMemoryError
        && !isTooLongForAnyHeap(String.valueOf(thrown.getMessage()));
  }

  /** Allocates nothing, since the heap may be full. */
  private static boolean isTooLongForAnyHeap(String message) {
    for (String words : TOO_LONG) {
      if (message.contains(words)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the class, the message and the first line of the user's own code. */
  public static String summary(Throwable thrown) {
    Throwable cause =
        thrown instanceof ExceptionInInitializerError && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    return cause + location(cause.getStackTrace());
  }

  /**
   * Returns {@code " at File.java:12"} for the innermost frame outside the JDK and Testlab, or
   * nothing.
   */
  public static String location(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      String type = frame.getClassName();
      boolean isOurs =
          type.startsWith("dev.testlab.internal.") || type.matches("dev\\.testlab\\.[^.]*");
      if (frame.getModuleName() == null && !isOurs && frame.getFileName() != null) {
        return " at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return "";
  }
}
