package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Raft's leader election, up to a last term, among nodes that may restart. */
public final class RaftElection implements Model {
  sealed interface Message {}

  record ElectionTimeout() implements Message {}

  sealed interface FromPeer extends Message {
    int term();
  }

  record RequestVote(int term) implements FromPeer {}

  record Vote(int term) implements FromPeer {}

  record Heartbeat(int term) implements FromPeer {}

  enum Role {
    FOLLOWER,
    CANDIDATE,
    LEADER
  }

  static final class Server implements Node<Message> {
    @Constant final List<Address<Message>> cluster;
    @Constant final int lastTerm;
    @Durable int term;
    @Durable @Nullable Address<Message> votedFor;
    Role role = Role.FOLLOWER;
    final Set<Address<Message>> votes = new HashSet<>();

    Server(List<Address<Message>> cluster, int lastTerm) {
      this.cluster = cluster;
      this.lastTerm = lastTerm;
    }

    @Override
    public void onStart(Context<Message> context) {
      updateTimer(context);
    }

    @Override
    public void onMessage(Message message, Context<Message> context) {
      if (message instanceof FromPeer fromPeer) {
        onPeerMessage(fromPeer, context);
      } else {
        term++;
        votedFor = context.self();
        become(Role.CANDIDATE);
        votes.add(context.self());
        Addresses.sendToOthers(cluster, new RequestVote(term), context);
      }
      updateTimer(context);
    }

    private void onPeerMessage(FromPeer message, Context<Message> context) {
      if (message.term() < term) {
        return;
      }
      if (message.term() > term) {
        term = message.term();
        votedFor = null;
        become(Role.FOLLOWER);
      }
      if (message instanceof RequestVote && votedFor == null) {
        votedFor = context.sender();
        context.send(context.sender(), new Vote(term));
      } else if (message instanceof Vote && role == Role.CANDIDATE) {
        votes.add(context.sender());
        if (votes.size() > cluster.size() / 2) {
          become(Role.LEADER);
          Addresses.sendToOthers(cluster, new Heartbeat(term), context);
        }
      } else if (message instanceof Heartbeat && role == Role.CANDIDATE) {
        become(Role.FOLLOWER);
      }
    }

    private void become(Role next) {
      role = next;
      votes.clear();
    }

    private void updateTimer(Context<Message> context) {
      if (role != Role.LEADER && term < lastTerm) {
        context.setTimer(new ElectionTimeout());
      } else {
        context.cancelTimer(new ElectionTimeout());
      }
    }

    Optional<Integer> termLed() {
      return role == Role.LEADER ? Optional.of(term) : Optional.empty();
    }
  }

  @Override
  public void define(Setup setup) {
    List<Address<Message>> cluster = Addresses.numbered("node", setup.param("nodes", 3));
    int terms = setup.param("terms", 2);

    var servers =
        cluster.stream()
            .map(address -> setup.node(address, () -> new Server(cluster, terms)))
            .toList();
    setup.restarts(setup.param("restarts", 1), servers).betweenHandlersOnly();
    setup.symmetric(servers);

    var termsLed =
        View.all(servers.stream().map(server -> server.map(Server::termLed)).toList())
            .map(all -> all.stream().flatMap(Optional::stream).toList());
    setup.always("one_leader_per_term", termsLed, led -> new HashSet<>(led).size() == led.size());
    setup.sometimes("a_leader_is_elected", termsLed, led -> !led.isEmpty());
  }
}
