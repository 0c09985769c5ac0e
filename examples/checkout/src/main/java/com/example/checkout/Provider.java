package com.example.checkout;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Node;
import dev.testlab.Redacted;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The payment provider. It captures once for each idempotency key. */
final class Provider implements Node<Provider.Capture> {
  static final Address<Capture> ADDRESS = Address.of("provider");

  record Capture(String key, String order, @Redacted String card) {}

  private final Set<String> keys = new HashSet<>();
  final Map<String, Integer> captures = new HashMap<>();

  @Override
  public void onMessage(Capture capture, Context<Capture> context) {
    if (keys.add(capture.key())) {
      captures.merge(capture.order(), 1, Integer::sum);
    }
    context.send(context.sender(), new Replica.Captured(capture.order()));
  }
}
