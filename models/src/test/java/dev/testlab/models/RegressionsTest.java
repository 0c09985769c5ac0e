package dev.testlab.models;

import dev.testlab.junit.Regressions;

class RegressionsTest {
  @Regressions
  void pastFailuresStayFixed() {}
}
