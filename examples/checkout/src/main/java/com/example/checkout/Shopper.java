package com.example.checkout;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Node;

/** Pays one order at the primary, and at the standby if no receipt comes in time. */
final class Shopper implements Node<Shopper.Message> {
  enum Message {
    RECEIPT,
    TIMEOUT
  }

  @Constant private final Replica.Pay payment;
  @Constant private final Address<Replica.Message> primary;
  @Constant private final Address<Replica.Message> standby;
  boolean paid;

  Shopper(Replica.Pay payment, Address<Replica.Message> primary, Address<Replica.Message> standby) {
    this.payment = payment;
    this.primary = primary;
    this.standby = standby;
  }

  @Override
  public void onStart(Context<Message> context) {
    context.send(primary, payment);
    context.setTimer(Message.TIMEOUT);
  }

  @Override
  public void onMessage(Message message, Context<Message> context) {
    if (message == Message.TIMEOUT) {
      context.send(standby, payment);
    } else {
      paid = true;
      context.cancelTimer(Message.TIMEOUT);
    }
  }
}
