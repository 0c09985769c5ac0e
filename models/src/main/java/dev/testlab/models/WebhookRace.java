package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.ExternalService;
import dev.testlab.ExternalService.Answer;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.time.Duration;

/**
 * After issues 489 and 542 of WooCommerce's Stripe gateway. The checkout and the webhook both read
 * "unpaid", and charge under keys of their own. The fix is one key and a lock on the order. Letting
 * the webhook wait ({@code delayWebhook}) is no fix.
 */
public final class WebhookRace implements Model {
  record Begin() {}

  record Charge(String key) {}

  static final int PRICE = 100;
  static final Address<Charge> STRIPE = Address.of("stripe");

  static final class Handler implements Node<Object> {
    @Constant final boolean fixed;
    @Constant final boolean waits;

    Handler(boolean fixed, boolean waits) {
      this.fixed = fixed;
      this.waits = waits;
    }

    @Override
    public void onStart(Context<Object> context) {
      if (waits) {
        context.setTimer(new Begin(), Duration.ofSeconds(5));
      } else {
        onMessage(new Begin(), context);
      }
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      if (message instanceof Begin) {
        context.send(Row.ADDRESS, new Row.Select(fixed));
      } else if (message instanceof Row.Total paid && paid.amount() == 0) {
        context.send(STRIPE, new Charge(fixed ? "order" : "order/" + context.self()));
      } else {
        context.send(Row.ADDRESS, new Row.Commit(message == Answer.SUCCEEDED ? PRICE : 0));
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    boolean delayWebhook = setup.param("delayWebhook", false);
    int faults = setup.param("faults", 1);
    setup.node(Address.of("checkout"), () -> new Handler(fixed, false));
    setup.node(Address.of("webhook"), () -> new Handler(fixed, delayWebhook));
    var order = setup.node(Row.ADDRESS, Row::new);
    var stripe =
        setup.node(
            STRIPE,
            () ->
                new ExternalService<Charge>(faults, (charge, answer) -> answer)
                    .idempotentBy(Charge::key));

    setup.always(
        "one_charge_per_order", stripe.effects(Charge.class), charges -> charges.size() <= 1);
    setup.sometimes("the_order_is_paid", order, row -> row.total == PRICE);
  }
}
