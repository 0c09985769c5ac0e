package dev.testlab.fuzz;

/** Sizes a test for {@code mvn verify}, and for the profile {@code long}. */
final class Effort {
  private Effort() {}

  static int of(int quick, int thorough) {
    return Boolean.getBoolean("tests.long") ? thorough : quick;
  }
}
