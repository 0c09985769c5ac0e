package com.example.payments;

/** A fake of the provider and of the broker. */
class Outside implements Provider, Broker {
  int charges;
  boolean hasHeard;

  @Override
  public void charge(String order, long cents) {
    charges++;
  }

  @Override
  public void publish(String order) {
    hasHeard = true;
  }
}
