package com.example.payments;

import dev.testlab.junit.ModelCheck;
import dev.testlab.runner.Options;
import org.junit.jupiter.api.Test;

class PaymentsTest {
  private static ModelCheck check(String guard, int crashes) {
    Options options = Options.defaults().database("postgresql");
    return ModelCheck.explore(
        new PaymentsModel(), options.param("guard", guard).param("crashes", crashes));
  }

  @Test
  void aDoubleClickChargesTwice() {
    check("none", 0).assertViolates("charged_at_most_once");
  }

  @Test
  void aLockDoesNotSurviveACrash() {
    check("lock", 1).assertViolates("charged_at_most_once");
  }

  @Test
  void aCommittedClaimChargesAtMostOnce() {
    check("claim", 1).assertVerified();
  }
}
