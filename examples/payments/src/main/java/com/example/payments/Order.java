package com.example.payments;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "orders")
class Order {
  enum Status {
    NEW,
    CHARGING,
    PAID
  }

  @Id String id;
  long cents;

  @Enumerated(EnumType.STRING)
  Status status;
}
