package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Context;
import java.util.ArrayList;
import java.util.List;

/** Names the members of a group of nodes. */
final class Addresses {
  private Addresses() {}

  /** Returns addresses named by {@code prefix} and a number, from 0. */
  static <M> List<Address<M>> numbered(String prefix, int count) {
    if (count < 1) {
      throw new IllegalArgumentException("there must be at least one " + prefix + ", not " + count);
    }
    List<Address<M>> addresses = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      addresses.add(Address.of(prefix + number));
    }
    return List.copyOf(addresses);
  }

  static <M> void sendToOthers(List<Address<M>> group, M message, Context<M> context) {
    for (Address<M> member : group) {
      if (!member.equals(context.self())) {
        context.send(member, message);
      }
    }
  }
}
