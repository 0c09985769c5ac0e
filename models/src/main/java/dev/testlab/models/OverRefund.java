package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;

/**
 * After Hyperswitch's issue 13182. Each handler reads the refunds so far, validates its own, and
 * inserts it: 60 and 60 of 100. The fix is a lock on the payment.
 */
public final class OverRefund implements Model {
  static final int CAPTURED = 100;

  static final class Handler implements Node<Row.Total> {
    @Constant final int amount;
    @Constant final boolean locks;

    Handler(int amount, boolean locks) {
      this.amount = amount;
      this.locks = locks;
    }

    @Override
    public void onStart(Context<Row.Total> context) {
      context.send(Row.ADDRESS, new Row.Select(locks));
    }

    @Override
    public void onMessage(Row.Total refunded, Context<Row.Total> context) {
      context.send(
          Row.ADDRESS, new Row.Commit(refunded.amount() + amount <= CAPTURED ? amount : 0));
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    int amount = setup.param("amount", 60);
    for (Address<Row.Total> address :
        Addresses.<Row.Total>numbered("handler", setup.param("handlers", 2))) {
      setup.node(address, () -> new Handler(amount, fixed));
    }
    var refunds = setup.node(Row.ADDRESS, Row::new);

    setup.always("refunded_is_at_most_captured", refunds, row -> row.total <= CAPTURED);
    setup.sometimes("a_refund_is_made", refunds, row -> row.total > 0);
  }
}
