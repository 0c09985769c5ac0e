package dev.testlab.fuzz;

/**
 * Sizes a test for {@code mvn verify} and for the profile {@code long}. The profile {@code ci} does
 * up to four times as much as the first.
 */
final class Effort {
  private Effort() {}

  static int of(int quick, int thorough) {
    return Boolean.getBoolean("tests.long")
        ? thorough
        : Boolean.getBoolean("tests.ci") ? Math.min(thorough, 4 * quick) : quick;
  }
}
