package com.example.checkout;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Setup;
import java.util.List;

/** Shoppers, two replicas that may restart, and the provider. */
public final class CheckoutModel implements Model {
  private static final Address<Replica.Message> A = Address.of("a");
  private static final Address<Replica.Message> B = Address.of("b");

  @Override
  public void define(Setup setup) {
    var a = setup.node(A, () -> new Replica(B));
    var b = setup.node(B, () -> new Replica(A));
    var provider = setup.node(Provider.ADDRESS, Provider::new);
    setup.restarts(setup.param("restarts", 1), List.of(a, b));

    for (int number = 1; number <= setup.param("shoppers", 1); number++) {
      Replica.Pay payment = new Replica.Pay("order-" + number, "4000-0000-0000-000" + number);
      Address<Shopper.Message> address = Address.of("shopper" + number);
      var shopper = setup.node(address, () -> new Shopper(payment, A, B));
      setup.sometimes(address + "_is_paid", shopper, node -> node.paid);
    }

    setup.always(
        "at_most_one_capture_per_order",
        provider,
        node -> node.captures.values().stream().allMatch(count -> count <= 1));
  }
}
