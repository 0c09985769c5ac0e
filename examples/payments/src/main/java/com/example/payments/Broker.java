package com.example.payments;

/** Tells the warehouse that an order is paid. It may be told twice. */
public interface Broker {
  void publish(String order);
}
