package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first loss that Kafka's KIP-101 describes. A follower learns the high watermark a fetch later
 * than its leader. If it restarts in between, it truncates an acknowledged record, and may then be
 * made leader. The fix asks the leader where the follower's last epoch ends.
 */
public final class KafkaTruncation implements Model {
  sealed interface ToBroker {}

  /** A producer's next record reaches the leader. */
  record Produce() implements ToBroker {}

  record Assign(int epoch, Address<ToBroker> leader) implements ToBroker {}

  sealed interface FromPeer extends ToBroker {
    int epoch();
  }

  record AskEpochEnd(int epoch, int lastEpoch) implements FromPeer {}

  record EpochEnd(int epoch, int offset) implements FromPeer {}

  record Fetch(int epoch, int offset) implements FromPeer {}

  record Records(int epoch, int offset, List<Integer> records, int highWatermark)
      implements FromPeer {}

  record Register() {}

  enum Role {
    STARTING,
    TRUNCATING,
    FOLLOWER,
    LEADER
  }

  /** A record is told by its offset, and by the epoch in which it was written. */
  record Acknowledged(int offset, int record, int epoch) {}

  record Leadership(int epoch, List<Integer> log) {}

  static final Address<Register> CONTROLLER = Address.of("controller");
  static final List<Address<ToBroker>> BROKERS = Addresses.numbered("broker", 2);

  static Address<ToBroker> other(Address<ToBroker> broker) {
    return BROKERS.get(1 - BROKERS.indexOf(broker));
  }

  /**
   * Both brokers stay in sync as far as it knows, so when the leader restarts the other takes over.
   */
  static final class Controller implements Node<Register> {
    final Set<Address<ToBroker>> known = new HashSet<>();
    Assign assignment = new Assign(1, BROKERS.get(0));

    @Override
    public void onMessage(Register register, Context<Register> context) {
      Address<ToBroker> broker = context.sender();
      if (!known.add(broker) && broker.equals(assignment.leader())) {
        assignment = new Assign(assignment.epoch() + 1, other(broker));
        context.send(other(broker), assignment);
      }
      context.send(broker, assignment);
    }
  }

  static final class Broker implements Node<ToBroker> {
    @Constant final int capacity;
    @Constant final boolean truncatesByEpoch;
    @Durable final List<Integer> log = new ArrayList<>();
    @Durable int highWatermark;
    @Durable int epoch;
    Role role = Role.STARTING;

    /** The follower's last request, while the leader has no answer to it. */
    @Nullable FromPeer waiting;

    Broker(int capacity, boolean truncatesByEpoch) {
      this.capacity = capacity;
      this.truncatesByEpoch = truncatesByEpoch;
    }

    @Override
    public void onStart(Context<ToBroker> context) {
      if (!truncatesByEpoch) {
        truncate(highWatermark);
      }
      context.send(CONTROLLER, new Register());
    }

    @Override
    public void onMessage(ToBroker message, Context<ToBroker> context) {
      if (message instanceof Assign assign) {
        assume(assign, context);
      } else if (message instanceof Produce) {
        log.add(epoch);
      } else if (message instanceof Fetch || message instanceof AskEpochEnd) {
        waiting = (FromPeer) message;
      } else if (message instanceof EpochEnd end
          && end.epoch() == epoch
          && role == Role.TRUNCATING) {
        follow(end.offset(), context);
      } else if (message instanceof Records fetched
          && fetched.epoch() == epoch
          && role == Role.FOLLOWER
          && fetched.offset() == log.size()) {
        log.addAll(fetched.records());
        highWatermark = fetched.highWatermark();
        context.send(context.sender(), new Fetch(epoch, log.size()));
      }
      serve(context);
    }

    private void assume(Assign assign, Context<ToBroker> context) {
      boolean leads = assign.leader().equals(context.self());
      // It must not lead again in an epoch that it had before a restart.
      if (assign.epoch() < epoch || (assign.epoch() == epoch && (leads || role != Role.STARTING))) {
        return;
      }
      epoch = assign.epoch();
      if (leads) {
        role = Role.LEADER;
      } else if (truncatesByEpoch && !log.isEmpty()) {
        role = Role.TRUNCATING;
        context.send(assign.leader(), new AskEpochEnd(epoch, log.get(log.size() - 1)));
      } else {
        follow(highWatermark, context);
      }
    }

    private void follow(int length, Context<ToBroker> context) {
      truncate(length);
      role = Role.FOLLOWER;
      context.send(other(context.self()), new Fetch(epoch, log.size()));
    }

    private void truncate(int length) {
      log.subList(Math.min(length, log.size()), log.size()).clear();
    }

    private void serve(Context<ToBroker> context) {
      if (role == Role.LEADER && log.size() < capacity) {
        context.setTimer(new Produce());
      } else {
        context.cancelTimer(new Produce());
      }
      FromPeer request = waiting;
      if (role != Role.LEADER || request == null || request.epoch() != epoch) {
        return;
      }
      if (request instanceof AskEpochEnd ask) {
        waiting = null;
        context.send(
            other(context.self()),
            new EpochEnd(
                epoch, (int) log.stream().filter(record -> record <= ask.lastEpoch()).count()));
      } else if (request instanceof Fetch fetch && fetch.offset() <= log.size()) {
        answer(fetch, context);
      }
    }

    private void answer(Fetch fetch, Context<ToBroker> context) {
      boolean hasNews = fetch.offset() < log.size() || highWatermark < fetch.offset();
      for (; highWatermark < fetch.offset(); highWatermark++) {
        context.effect(new Acknowledged(highWatermark, log.get(highWatermark), epoch));
      }
      if (hasNews) {
        waiting = null;
        context.send(
            other(context.self()),
            new Records(
                epoch,
                fetch.offset(),
                List.copyOf(log.subList(fetch.offset(), log.size())),
                highWatermark));
      }
    }

    Leadership leadership() {
      return role == Role.LEADER ? new Leadership(epoch, log) : new Leadership(0, List.of());
    }
  }

  private static boolean survive(List<List<Acknowledged>> acknowledged, List<Leadership> leaders) {
    return acknowledged.stream()
        .flatMap(List::stream)
        .allMatch(
            ack ->
                leaders.stream()
                    .allMatch(
                        leader ->
                            leader.epoch() < ack.epoch()
                                || (ack.offset() < leader.log().size()
                                    && leader.log().get(ack.offset()) == ack.record())));
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    int records = setup.param("records", 2);
    setup.network(Network.fifo());
    setup.node(CONTROLLER, Controller::new);
    var brokers =
        BROKERS.stream()
            .map(address -> setup.node(address, () -> new Broker(records, fixed)))
            .toList();
    setup.restarts(setup.param("restarts", 2), brokers).betweenHandlersOnly();

    var acknowledged =
        View.all(brokers.stream().map(broker -> broker.effects(Acknowledged.class)).toList());
    var leaders = View.all(brokers.stream().map(broker -> broker.map(Broker::leadership)).toList());
    setup.always(
        "acknowledged_records_survive",
        View.of(acknowledged, leaders, KafkaTruncation::survive),
        holds -> holds);
    setup.sometimes(
        "the_second_leader_acknowledges",
        brokers.get(1).effects(Acknowledged.class),
        acks -> !acks.isEmpty());
  }
}
