package dev.testlab.internal.model;

/** Describes what users' code threw. */
public final class Throwables {
  private Throwables() {}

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
