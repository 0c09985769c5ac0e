package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A buggy checkout. Two replicas share an idempotency table by asynchronous replication, so a retry
 * that fails over can reach the second replica before the news of the first attempt does.
 *
 * <p>{@code sticky} sends the retry to the same replica, which fixes that. Without {@code
 * recordFirst} a replica captures before it records the key, and a restart between the two brings
 * the bug back.
 */
public final class CheckoutFailover implements Model {
  sealed interface ToReplica {}

  record Pay(String key) implements ToReplica {}

  record Replicate(String key) implements ToReplica {}

  record Captured(String key) implements ToReplica {}

  sealed interface ToClient {}

  record Paid() implements ToClient {}

  record Retry() implements ToClient {}

  record Capture(String key, Address<ToReplica> replyTo) {}

  enum Status {
    PENDING,
    DONE
  }

  static final String KEY = "m1/k1";
  static final Address<ToReplica> A = Address.of("a");
  static final Address<ToReplica> B = Address.of("b");
  static final Address<ToClient> CLIENT = Address.of("client");
  static final Address<Capture> PROVIDER = Address.of("provider");

  static final class Client implements Node<ToClient> {
    @Constant final Address<ToReplica> fallback;
    boolean paid;

    Client(Address<ToReplica> fallback) {
      this.fallback = fallback;
    }

    @Override
    public void onStart(Context<ToClient> context) {
      context.send(A, new Pay(KEY));
      context.setTimer(new Retry());
    }

    @Override
    public void onMessage(ToClient message, Context<ToClient> context) {
      if (message instanceof Paid) {
        paid = true;
        context.cancelTimer(new Retry());
      } else {
        context.send(fallback, new Pay(KEY));
      }
    }
  }

  static final class Replica implements Node<ToReplica> {
    @Constant final Address<ToReplica> peer;
    @Constant final boolean recordFirst;
    @Durable final Map<String, Status> payments = new HashMap<>();

    Replica(Address<ToReplica> peer, boolean recordFirst) {
      this.peer = peer;
      this.recordFirst = recordFirst;
    }

    @Override
    public void onMessage(ToReplica message, Context<ToReplica> context) {
      if (message instanceof Pay pay) {
        onPay(pay.key(), context);
      } else if (message instanceof Replicate replicate) {
        payments.putIfAbsent(replicate.key(), Status.PENDING);
      } else if (message instanceof Captured captured) {
        payments.put(captured.key(), Status.DONE);
        context.send(CLIENT, new Paid());
      }
    }

    private void onPay(String key, Context<ToReplica> context) {
      if (payments.containsKey(key)) {
        return;
      }
      if (recordFirst) {
        payments.put(key, Status.PENDING);
      }
      context.send(PROVIDER, new Capture(key, context.self()));
      payments.put(key, Status.PENDING);
      context.send(peer, new Replicate(key));
    }
  }

  static final class Provider implements Node<Capture> {
    final Map<String, Integer> captures = new HashMap<>();

    @Override
    public void onMessage(Capture capture, Context<Capture> context) {
      captures.merge(capture.key(), 1, Integer::sum);
      context.send(capture.replyTo(), new Captured(capture.key()));
    }
  }

  @Override
  public void define(Setup setup) {
    Address<ToReplica> fallback = setup.param("sticky", false) ? A : B;
    boolean recordFirst = setup.param("recordFirst", true);

    var client = setup.node(CLIENT, () -> new Client(fallback));
    var a = setup.node(A, () -> new Replica(B, recordFirst));
    var b = setup.node(B, () -> new Replica(A, recordFirst));
    var provider = setup.node(PROVIDER, Provider::new);
    setup.restarts(setup.param("restarts", 1), List.of(a, b));

    setup.always(
        "at_most_one_provider_capture_per_key",
        provider,
        p -> p.captures.values().stream().allMatch(count -> count <= 1));
    setup.sometimes("client_is_paid", client, c -> c.paid);
  }
}
