package dev.testlab.internal.runner;

import dev.testlab.internal.files.Resources;

/** The version of this build. */
public final class Version {
  private Version() {}

  public static String current() {
    return Resources.text(Version.class, "version.txt").strip();
  }
}
