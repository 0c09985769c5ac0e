package com.example.checkout;

import dev.testlab.junit.ModelCheck;
import dev.testlab.junit.Regressions;
import org.junit.jupiter.api.Test;

class CheckoutTest {
  @Regressions
  void pastFailuresStayFixed() {}

  @Test
  void oneShopperIsChargedOnce() {
    ModelCheck.explore(new CheckoutModel()).assertVerified();
  }
}
