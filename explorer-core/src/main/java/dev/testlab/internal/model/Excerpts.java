package dev.testlab.internal.model;

import java.util.Arrays;
import java.util.List;

/** Shortens long texts for people, so that two which differ never print alike. */
public final class Excerpts {
  private static final int MAX_CHARS = 400;

  private Excerpts() {}

  public static String of(String text) {
    return from(text, 0, MAX_CHARS);
  }

  /** Returns at most {@code maxChars} of each text, with the place where they first differ. */
  public static List<String> of(String one, String other, int maxChars) {
    int alike = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    boolean isLate = alike > maxChars * 3 / 4 && Math.max(one.length(), other.length()) > maxChars;
    int start = isLate ? alike - maxChars / 4 : 0;
    return List.of(from(one, start, maxChars), from(other, start, maxChars));
  }

  /** Returns both texts, each shortened around where they differ. */
  public static List<String> of(String one, String other) {
    return of(one, other, MAX_CHARS);
  }

  /** Returns a phrase that sets two texts side by side. */
  public static String joined(String before, String one, String between, String other) {
    return before + String.join(between, of(one, other));
  }

  private static String from(String text, int start, int maxChars) {
    int end = Math.min(text.length(), start + maxChars);
    return (start > 0 ? "…" : "") + text.substring(start, end) + (end < text.length() ? "…" : "");
  }
}
