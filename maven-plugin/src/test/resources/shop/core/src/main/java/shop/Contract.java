package shop;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;

/** Is violated only in a module that has the resource {@code books-twice}. */
public class Contract implements Model {
  static class Ledger implements Node<Integer> {
    final int bookings;
    int entries;

    Ledger(int bookings) {
      this.bookings = bookings;
    }

    @Override
    public void onStart(Context<Integer> context) {
      context.setTimer(bookings);
    }

    @Override
    public void onMessage(Integer count, Context<Integer> context) {
      entries += count;
    }
  }

  @Override
  public void define(Setup setup) {
    int bookings = Contract.class.getResource("/books-twice") == null ? 1 : 2;
    var ledger = setup.node(Address.<Integer>of("ledger"), () -> new Ledger(bookings));
    setup.always("booked_once", ledger, node -> node.entries <= 1);
  }
}
