package com.example.payments;

import jakarta.persistence.LockModeType;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;

interface Orders extends JpaRepository<Order, String> {
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<Order> findLockedById(String id);
}
