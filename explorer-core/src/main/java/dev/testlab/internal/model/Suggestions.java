package dev.testlab.internal.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Helps with a misspelt name. */
public final class Suggestions {
  private Suggestions() {}

  /** Returns {@code " Did you mean x?"} for the candidate closest to {@code name}, or nothing. */
  public static String didYouMean(String name, Collection<String> candidates) {
    return candidates.stream()
        .filter(candidate -> distance(name, candidate) <= Math.max(2, name.length() / 3))
        .min(Comparator.comparingInt(candidate -> distance(name, candidate)))
        .map(candidate -> " Did you mean " + candidate + "?")
        .orElse("");
  }

  /** Says that {@code given} is none of the {@code words} that {@code subject} takes. */
  public static String mustBeOneOf(String subject, String given, Collection<String> words) {
    return subject
        + " must be one of "
        + String.join(", ", words)
        + "; not '"
        + given
        + "'."
        + didYouMean(given.strip(), words);
  }

  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 0; i < a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < b.length(); j++) {
        int replace = diagonal + (a.regionMatches(true, i, b, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, 1 + Math.min(row[j], row[j + 1]));
      }
    }
    return row[b.length()];
  }
}
