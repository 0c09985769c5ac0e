package com.example.payments;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

interface Outbox extends JpaRepository<OutboxEntry, Long> {
  List<OutboxEntry> findBySentFalse();
}
