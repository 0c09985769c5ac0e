package com.example.checkout;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Node;
import dev.testlab.Redacted;
import java.util.HashMap;
import java.util.Map;

/** One of two checkout servers. Each tells the other of an order, but the news may come late. */
final class Replica implements Node<Replica.Message> {
  sealed interface Message {}

  record Pay(String order, @Redacted String card) implements Message {}

  record Replicate(String order, Address<Shopper.Message> shopper) implements Message {}

  record Captured(String order) implements Message {}

  @Constant private final Address<Message> peer;
  @Durable private final Map<String, Address<Shopper.Message>> orders = new HashMap<>();

  Replica(Address<Message> peer) {
    this.peer = peer;
  }

  @Override
  public void onMessage(Message message, Context<Message> context) {
    if (message instanceof Pay pay) {
      if (orders.putIfAbsent(pay.order(), context.sender()) == null) {
        capture(pay, context);
        context.send(peer, new Replicate(pay.order(), context.sender()));
      }
    } else if (message instanceof Replicate replicate) {
      orders.putIfAbsent(replicate.order(), replicate.shopper());
    } else if (message instanceof Captured captured) {
      context.send(orders.get(captured.order()), Shopper.Message.RECEIPT);
    }
  }

  private void capture(Pay pay, Context<Message> context) {
    // Both replicas may get here for one order, so they must use one key.
    String key = pay.order();
    context.send(Provider.ADDRESS, new Provider.Capture(key, pay.order(), pay.card()));
  }
}
