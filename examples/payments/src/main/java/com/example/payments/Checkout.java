package com.example.payments;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

/** Pays for an order, in the way that {@code payments.guard} names. */
@Service
public class Checkout {
  private final Payments payments;
  private final Provider provider;
  private final String guard;

  Checkout(Payments payments, Provider provider, @Value("${payments.guard:claim}") String guard) {
    this.payments = payments;
    this.provider = provider;
    this.guard = guard;
  }

  public void pay(String order) {
    switch (guard) {
      case "none" -> payments.pay(order);
      case "lock" -> payments.payUnderLock(order);
      default -> payAfterClaim(order);
    }
  }

  /**
   * The fix: the claim is committed before the charge. A crash leaves an order for a person to
   * check.
   */
  private void payAfterClaim(String order) {
    payments
        .claim(order)
        .ifPresent(
            cents -> {
              provider.charge(order, cents);
              payments.markPaid(order);
            });
  }
}
