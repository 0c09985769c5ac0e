package dev.testlab.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LedgerBaselineTest {
  @Test
  void countsEveryOrderOfEverySubset() {
    assertThat(LedgerBaseline.countStates(5)).isEqualTo(326);
  }
}
