package dev.testlab.internal.model;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.heap.Heap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes what users' code threw. */
public final class Throwables {
  /** Comes before each cause in a summary. */
  public static final String CAUSED_BY = "; caused by ";

  private static final int MAX_CAUSES = 8;
  private static final int MAX_LINES_OF_SITE = 8;
  private static final Pattern OWN_CLASS = Pattern.compile("dev\\.testlab\\.(internal\\..*|[^.]*)");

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

  /**
   * Returns the class, the message and the first line of the user's own code; then each cause
   * likewise.
   */
  public static String summary(Throwable thrown) {
    return chainOf(thrown).stream()
        .map(link -> link + location(link.getStackTrace()))
        .collect(joining(CAUSED_BY));
  }

  /**
   * Returns what tells one bug from another: the classes of an exception and of its causes, and the
   * user's lines that led to each. Messages are left out, since they hold values.
   */
  public static String site(Throwable thrown) {
    return chainOf(thrown).stream()
        .map(link -> link.getClass().getName() + linesOf(link))
        .collect(joining(CAUSED_BY));
  }

  /** An exception with no stack trace has only its words to go by. */
  private static String linesOf(Throwable thrown) {
    String lines =
        usersFrames(thrown.getStackTrace())
            .map(Throwables::lineOf)
            .distinct()
            .limit(MAX_LINES_OF_SITE)
            .collect(joining());
    return lines.isEmpty()
        ? " " + String.valueOf(thrown.getMessage()).replaceAll("\\d", "")
        : lines;
  }

  /**
   * Returns an exception and its causes. Of a very long chain it keeps the beginning and the root.
   */
  public static List<Throwable> chainOf(Throwable thrown) {
    Set<Throwable> met = Heap.identitySet();
    List<Throwable> chain = new ArrayList<>();
    for (Throwable link = thrown; link != null && met.add(link); link = link.getCause()) {
      if (chain.size() == MAX_CAUSES) {
        chain.remove(MAX_CAUSES - 1);
      }
      if (!(link instanceof ExceptionInInitializerError) || link.getCause() == null) {
        chain.add(link);
      }
    }
    return chain;
  }

  /**
   * Returns {@code " at File.java:12"} for the innermost frame outside the JDK and Testlab, or
   * nothing.
   */
  public static String location(StackTraceElement[] frames) {
    return usersFrames(frames).findFirst().map(Throwables::lineOf).orElse("");
  }

  private static Stream<StackTraceElement> usersFrames(StackTraceElement[] frames) {
    return Stream.of(frames)
        .filter(frame -> frame.getModuleName() == null && frame.getFileName() != null)
        .filter(frame -> !OWN_CLASS.matcher(frame.getClassName()).matches());
  }

  private static String lineOf(StackTraceElement frame) {
    return " at " + frame.getFileName() + ":" + frame.getLineNumber();
  }
}
