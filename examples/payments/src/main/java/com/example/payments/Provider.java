package com.example.payments;

/** Charges cards. */
public interface Provider {
  void charge(String order, long cents);
}
