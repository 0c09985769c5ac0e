package com.example.payments;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "outbox")
class OutboxEntry {
  @Id @GeneratedValue Long id;
  String orderId;
  boolean sent;
}
