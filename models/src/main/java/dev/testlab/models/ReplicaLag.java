package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.ExternalService;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;

/**
 * A hazard that the authors of Airbnb's idempotency library describe. A retry looks its key up on a
 * database replica that has not yet heard of the first attempt. The fix reads from the primary.
 */
public final class ReplicaLag implements Model {
  enum ToClient {
    PAID,
    RETRY
  }

  enum ToService {
    PAY,
    KEY_FOUND,
    KEY_MISSING,
    CHARGED,
    SAVED
  }

  enum ToDatabase {
    LOOK_UP,
    SAVE,
    REPLICATE
  }

  record Charge() {}

  static final Address<ToClient> CLIENT = Address.of("client");
  static final Address<ToService> SERVICE = Address.of("service");
  static final Address<ToDatabase> PRIMARY = Address.of("primary");
  static final Address<ToDatabase> REPLICA = Address.of("replica");
  static final Address<Charge> PROCESSOR = Address.of("processor");

  static final class Client implements Node<ToClient> {
    boolean paid;

    @Override
    public void onStart(Context<ToClient> context) {
      context.send(SERVICE, ToService.PAY);
      context.setTimer(ToClient.RETRY);
    }

    @Override
    public void onMessage(ToClient message, Context<ToClient> context) {
      if (message == ToClient.RETRY) {
        onStart(context);
      } else {
        paid = true;
        context.cancelTimer(ToClient.RETRY);
      }
    }
  }

  static final class Service implements Node<ToService> {
    @Constant final Address<ToDatabase> readsFrom;

    /** The lease on the key, which lets one attempt run at a time. */
    boolean isBusy;

    Service(Address<ToDatabase> readsFrom) {
      this.readsFrom = readsFrom;
    }

    @Override
    public void onMessage(ToService message, Context<ToService> context) {
      switch (message) {
        case PAY -> {
          if (!isBusy) {
            isBusy = true;
            context.send(readsFrom, ToDatabase.LOOK_UP);
          }
        }
        case KEY_MISSING -> context.send(PROCESSOR, new Charge());
        case CHARGED -> context.send(PRIMARY, ToDatabase.SAVE);
        case KEY_FOUND, SAVED -> {
          isBusy = false;
          context.send(CLIENT, ToClient.PAID);
        }
      }
    }
  }

  static final class Database implements Node<ToDatabase> {
    boolean hasKey;

    @Override
    public void onMessage(ToDatabase message, Context<ToDatabase> context) {
      hasKey |= message != ToDatabase.LOOK_UP;
      if (message == ToDatabase.LOOK_UP) {
        context.send(SERVICE, hasKey ? ToService.KEY_FOUND : ToService.KEY_MISSING);
      } else if (message == ToDatabase.SAVE) {
        context.send(REPLICA, ToDatabase.REPLICATE);
        context.send(SERVICE, ToService.SAVED);
      }
    }
  }

  @Override
  public void define(Setup setup) {
    Address<ToDatabase> readsFrom = setup.param("fixed", false) ? PRIMARY : REPLICA;
    setup.limitTimers(setup.param("retries", 2));
    var client = setup.node(CLIENT, Client::new);
    setup.node(SERVICE, () -> new Service(readsFrom));
    setup.node(PRIMARY, Database::new);
    setup.node(REPLICA, Database::new);
    var processor =
        setup.node(
            PROCESSOR, () -> new ExternalService<Charge>(0, (charge, answer) -> ToService.CHARGED));

    setup.always(
        "one_charge_per_key", processor.effects(Charge.class), charges -> charges.size() <= 1);
    setup.sometimes("the_client_is_paid", client, node -> node.paid);
  }
}
