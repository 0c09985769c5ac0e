package dev.testlab.internal.jvm;

import dev.testlab.internal.hooks.Scopes;

/**
 * Unwinds code that did what cannot be checked. It is an Error, so {@code catch (Exception e)} lets
 * it pass.
 */
public final class Refusal extends Error {
  private static final long serialVersionUID = 1L;

  /** {@code what} goes on from "it". */
  Refusal(String what) {
    super("it " + what + at(), null, false, false);
  }

  /** Returns the line that the user's code is at, as in {@code " (at Shop.java:12)"}. */
  public static String at() {
    String line = Scopes.line();
    return line.isEmpty() ? "" : " (at " + line + ")";
  }
}
