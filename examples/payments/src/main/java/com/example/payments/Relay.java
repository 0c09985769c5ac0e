package com.example.payments;

import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Publishes what the outbox holds. */
@Component
class Relay {
  private final Outbox outbox;
  private final Broker broker;

  Relay(Outbox outbox, Broker broker) {
    this.outbox = outbox;
    this.broker = broker;
  }

  @Scheduled(fixedDelay = 1_000)
  @Transactional
  public void publish() {
    for (OutboxEntry entry : outbox.findBySentFalse()) {
      broker.publish(entry.orderId);
      entry.sent = true;
    }
  }
}
