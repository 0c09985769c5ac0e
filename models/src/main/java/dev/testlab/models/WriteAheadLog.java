package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Disk;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A log that acknowledges a record as soon as it is written, and syncs a moment later; so a crash
 * loses what was acknowledged. With {@code fixed} it syncs first.
 */
public final class WriteAheadLog implements Model {
  sealed interface ToLog {}

  record Append(int record) implements ToLog {}

  record Flush() implements ToLog {}

  record Ack(int record) {}

  static final Address<ToLog> LOG = Address.of("log");

  static final class Client implements Node<Ack> {
    @Constant final int records;
    final Set<Integer> acknowledged = new HashSet<>();

    Client(int records) {
      this.records = records;
    }

    @Override
    public void onStart(Context<Ack> context) {
      IntStream.range(0, records).forEach(record -> context.send(LOG, new Append(record)));
    }

    @Override
    public void onMessage(Ack ack, Context<Ack> context) {
      acknowledged.add(ack.record());
    }
  }

  static final class Log implements Node<ToLog> {
    @Constant final boolean syncsFirst;
    final List<Integer> records = new ArrayList<>();

    Log(boolean syncsFirst) {
      this.syncsFirst = syncsFirst;
    }

    /** Recovery reads up to the first slot that is empty or torn. */
    @Override
    public void onStart(Context<ToLog> context) {
      try {
        while (context.disk().names().contains(nextSlot())) {
          records.add(context.disk().<Integer>read(nextSlot()).orElseThrow());
        }
      } catch (Disk.Damaged torn) {
        // The next append overwrites it.
      }
    }

    @Override
    public void onMessage(ToLog message, Context<ToLog> context) {
      if (message instanceof Append append) {
        context.disk().write(nextSlot(), append.record());
        records.add(append.record());
        if (syncsFirst) {
          context.disk().sync();
        } else {
          context.setTimer(new Flush());
        }
        context.send(context.sender(), new Ack(append.record()));
      } else {
        context.disk().sync();
      }
    }

    private String nextSlot() {
      return "slot" + records.size();
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    int records = setup.param("records", 3);
    var client = setup.node(Address.<Ack>of("client"), () -> new Client(records));
    var log = setup.node(LOG, () -> new Log(fixed));
    setup.crashes(setup.param("crashes", 2), List.of(log)).recovering();
    setup.diskFaults(1, setup.param("corruptions", 0), List.of(log));

    var missing =
        View.of(
            client.map(node -> node.acknowledged),
            log.map(node -> node.records),
            (acknowledged, kept) -> !kept.containsAll(acknowledged));
    setup.always(
        "acknowledged_records_survive",
        View.of(log.isUp(), missing, (isUp, lacksOne) -> isUp && lacksOne),
        isLost -> !isLost);
    setup.sometimes("all_are_acknowledged", client, node -> node.acknowledged.size() == records);
  }
}
