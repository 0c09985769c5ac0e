package com.example.microraft;

import dev.testlab.Address;
import dev.testlab.Model;
import dev.testlab.Register;
import dev.testlab.Setup;
import java.util.List;
import java.util.stream.Stream;

/** Three voters and a learner keep one register, which one client writes and another reads. */
public final class MicroRaftModel implements Model {
  static final List<Address<Object>> VOTERS = Stream.of("a", "b", "c").map(Address::of).toList();
  static final List<Address<Object>> MEMBERS =
      Stream.concat(VOTERS.stream(), Stream.of(Address.of("learner"))).toList();

  @Override
  public void define(Setup setup) {
    setup.time();
    setup.partitions(
        setup.param("partitions", 1),
        MEMBERS.stream().map(address -> setup.opaque(address, Member::new)).toList());
    setup.node(Address.<Client.Message>of("writer"), () -> new Client(true));
    var reader = setup.node(Address.<Client.Message>of("reader"), () -> new Client(false));

    setup.linearizable("linearizable", () -> new Register(0));
    setup.sometimes("a_write_is_read", reader, client -> client.value > 0);
  }
}
