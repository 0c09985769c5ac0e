package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Node;
import java.util.ArrayList;
import java.util.List;

/** One row of a database, which handlers may lock. It holds a total, to which they add. */
final class Row implements Node<Row.Request> {
  sealed interface Request {}

  /**
   * Answered with a {@link Total}; if it {@code locks}, only once no other handler holds the row.
   */
  record Select(boolean locks) implements Request {}

  /** Adds to the total, and gives up the sender's lock. */
  record Commit(int amount) implements Request {}

  record Total(int amount) {}

  static final Address<Request> ADDRESS = Address.of("database");

  int total;

  /** The first holds the lock. */
  final List<Address<Total>> lockers = new ArrayList<>();

  @Override
  public void onMessage(Request request, Context<Request> context) {
    Address<Total> handler = context.sender();
    if (request instanceof Commit commit) {
      total += commit.amount();
      if (lockers.remove(handler) && !lockers.isEmpty()) {
        context.send(lockers.get(0), new Total(total));
      }
    } else if (!((Select) request).locks() || (lockers.add(handler) && lockers.size() == 1)) {
      context.send(handler, new Total(total));
    }
  }
}
