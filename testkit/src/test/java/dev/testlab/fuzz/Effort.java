package dev.testlab.fuzz;

/**
 * Sizes a test. {@code mvn verify} does half of the usual amount, the profile {@code ci} up to four
 * times it, and the profile {@code long} the thorough one.
 */
final class Effort {
  private Effort() {}

  static int of(int usual, int thorough) {
    return Boolean.getBoolean("tests.long")
        ? thorough
        : Boolean.getBoolean("tests.ci") ? Math.min(thorough, 4 * usual) : usual / 2;
  }
}
