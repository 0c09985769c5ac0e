package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A correct checkout: a replica claims a payment key at a majority before it captures. Client k
 * pays key k.
 */
public final class Checkout implements Model {
  sealed interface ToReplica {}

  record Pay(int key) implements ToReplica {}

  record Claim(int key) implements ToReplica {}

  record Grant(int key) implements ToReplica {}

  record Captured(int key) implements ToReplica {}

  record Replicate(int key) implements ToReplica {}

  enum ToClient {
    RECEIPT,
    RETRY
  }

  record Capture(int key) {}

  static final Address<Capture> PROVIDER = Address.of("provider");

  static final class Client implements Node<ToClient> {
    @Constant final int key;
    @Constant final int retries;
    @Constant final List<Address<ToReplica>> replicas;
    int attempts;
    boolean paid;

    Client(int key, int retries, List<Address<ToReplica>> replicas) {
      this.key = key;
      this.retries = retries;
      this.replicas = replicas;
    }

    @Override
    public void onStart(Context<ToClient> context) {
      pay(context);
    }

    @Override
    public void onMessage(ToClient message, Context<ToClient> context) {
      if (message == ToClient.RETRY) {
        attempts++;
        pay(context);
      } else {
        paid = true;
        context.cancelTimer(ToClient.RETRY);
      }
    }

    private void pay(Context<ToClient> context) {
      context.send(replicas.get((key + attempts) % replicas.size()), new Pay(key));
      if (attempts < retries) {
        context.setTimer(ToClient.RETRY);
      }
    }
  }

  static final class Replica implements Node<ToReplica> {
    @Constant final List<Address<ToReplica>> replicas;
    @Constant final List<Address<ToClient>> clients;
    @Durable final Map<Integer, Address<ToReplica>> owners = new HashMap<>();
    @Durable final Set<Integer> paid = new HashSet<>();

    /** Who has granted each claim that is running. */
    final Map<Integer, Set<Address<ToReplica>>> grants = new HashMap<>();

    Replica(List<Address<ToReplica>> replicas, List<Address<ToClient>> clients) {
      this.replicas = replicas;
      this.clients = clients;
    }

    @Override
    public void onMessage(ToReplica message, Context<ToReplica> context) {
      if (message instanceof Pay pay) {
        onPay(pay.key(), context);
      } else if (message instanceof Claim claim) {
        if (owners.putIfAbsent(claim.key(), context.sender()) == null) {
          context.send(context.sender(), new Grant(claim.key()));
        }
      } else if (message instanceof Grant grant) {
        onGrant(grant.key(), context);
      } else if (message instanceof Captured captured) {
        paid.add(captured.key());
        context.send(clients.get(captured.key()), ToClient.RECEIPT);
        Addresses.sendToOthers(replicas, new Replicate(captured.key()), context);
      } else if (message instanceof Replicate replicate) {
        paid.add(replicate.key());
      }
    }

    private void onPay(int key, Context<ToReplica> context) {
      if (paid.contains(key)) {
        context.send(clients.get(key), ToClient.RECEIPT);
      } else if (owners.putIfAbsent(key, context.self()) == null) {
        grants.put(key, new HashSet<>(List.of(context.self())));
        Addresses.sendToOthers(replicas, new Claim(key), context);
      }
    }

    private void onGrant(int key, Context<ToReplica> context) {
      Set<Address<ToReplica>> granted = grants.get(key);
      if (granted != null
          && granted.add(context.sender())
          && granted.size() > replicas.size() / 2) {
        grants.remove(key);
        context.send(PROVIDER, new Capture(key));
      }
    }
  }

  static final class Provider implements Node<Capture> {
    final Map<Integer, Integer> captures = new HashMap<>();

    @Override
    public void onMessage(Capture capture, Context<Capture> context) {
      captures.merge(capture.key(), 1, Integer::sum);
      context.send(context.sender(), new Captured(capture.key()));
    }
  }

  @Override
  public void define(Setup setup) {
    List<Address<ToClient>> clients = Addresses.numbered("client", setup.param("clients", 1));
    List<Address<ToReplica>> replicas = Addresses.numbered("replica", setup.param("replicas", 3));
    int retries = setup.param("retries", 2);

    var payers =
        IntStream.range(0, clients.size())
            .mapToObj(key -> setup.node(clients.get(key), () -> new Client(key, retries, replicas)))
            .toList();
    var servers =
        replicas.stream()
            .map(address -> setup.node(address, () -> new Replica(replicas, clients)))
            .toList();
    var provider = setup.node(PROVIDER, Provider::new);
    setup.restarts(setup.param("restarts", 1), servers).betweenHandlersOnly();

    setup.always(
        "at_most_one_provider_capture_per_key",
        provider,
        p -> p.captures.values().stream().allMatch(count -> count <= 1));
    setup.sometimes("client_is_paid", payers.get(0), client -> client.paid);
  }
}
