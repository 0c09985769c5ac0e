package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A write-once register on three Paxos servers. Each client puts its own value, then reads from the
 * next server.
 */
public final class PaxosRegister implements Model {
  record Ballot(int round, int server) implements Comparable<Ballot> {
    @Override
    public int compareTo(Ballot other) {
      return round != other.round
          ? Integer.compare(round, other.round)
          : Integer.compare(server, other.server);
    }
  }

  record Proposal(Address<ToClient> client, int value) {}

  record Acceptance(Ballot ballot, Proposal proposal) {}

  sealed interface ToServer {}

  record Put(int value) implements ToServer {}

  record Get() implements ToServer {}

  record Prepare(Ballot ballot) implements ToServer {}

  record Prepared(Ballot ballot, Optional<Acceptance> accepted) implements ToServer {}

  record Accept(Ballot ballot, Proposal proposal) implements ToServer {}

  record Accepted(Ballot ballot) implements ToServer {}

  record Decided(Ballot ballot, Proposal proposal) implements ToServer {}

  sealed interface ToClient {}

  record PutOk() implements ToClient {}

  record GetOk(int value) implements ToClient {}

  static final List<Address<ToServer>> SERVERS = Addresses.numbered("server", 3);
  static final int MAJORITY = 2;

  static final class Server implements Node<ToServer> {
    Ballot ballot = new Ballot(0, 0);
    Optional<Proposal> proposal = Optional.empty();
    final Map<Address<ToServer>, Optional<Acceptance>> promises = new HashMap<>();
    final Set<Address<ToServer>> accepts = new HashSet<>();
    Optional<Acceptance> accepted = Optional.empty();
    boolean decided;

    @Override
    public void onMessage(ToServer message, Context<ToServer> context) {
      if (decided) {
        if (message instanceof Get) {
          context.send(context.sender(), new GetOk(accepted.orElseThrow().proposal().value()));
        }
      } else if (message instanceof Put put && proposal.isEmpty()) {
        onPut(put, context);
      } else if (message instanceof Prepare prepare && prepare.ballot().compareTo(ballot) > 0) {
        ballot = prepare.ballot();
        context.send(context.sender(), new Prepared(ballot, accepted));
      } else if (message instanceof Prepared prepared && prepared.ballot().equals(ballot)) {
        onPrepared(prepared, context);
      } else if (message instanceof Accept accept && accept.ballot().compareTo(ballot) >= 0) {
        accept(accept.ballot(), accept.proposal());
        context.send(context.sender(), new Accepted(ballot));
      } else if (message instanceof Accepted answer && answer.ballot().equals(ballot)) {
        onAccepted(context);
      } else if (message instanceof Decided decision) {
        accept(decision.ballot(), decision.proposal());
        decided = true;
      }
    }

    private void onPut(Put put, Context<ToServer> context) {
      proposal = Optional.of(new Proposal(context.sender(), put.value()));
      ballot = new Ballot(ballot.round() + 1, SERVERS.indexOf(context.self()));
      promises.clear();
      promises.put(context.self(), accepted);
      accepts.clear();
      Addresses.sendToOthers(SERVERS, new Prepare(ballot), context);
    }

    private void onPrepared(Prepared prepared, Context<ToServer> context) {
      promises.put(context.sender(), prepared.accepted());
      if (promises.size() == MAJORITY) {
        Proposal chosen =
            promises.values().stream()
                .flatMap(Optional::stream)
                .max(Comparator.comparing(Acceptance::ballot))
                .map(Acceptance::proposal)
                .orElseGet(proposal::orElseThrow);
        proposal = Optional.of(chosen);
        accept(ballot, chosen);
        accepts.add(context.self());
        Addresses.sendToOthers(SERVERS, new Accept(ballot, chosen), context);
      }
    }

    private void onAccepted(Context<ToServer> context) {
      accepts.add(context.sender());
      if (accepts.size() == MAJORITY) {
        decided = true;
        Proposal chosen = proposal.orElseThrow();
        Addresses.sendToOthers(SERVERS, new Decided(ballot, chosen), context);
        context.send(chosen.client(), new PutOk());
      }
    }

    private void accept(Ballot newBallot, Proposal newProposal) {
      ballot = newBallot;
      accepted = Optional.of(new Acceptance(newBallot, newProposal));
    }
  }

  static final class Client implements Node<ToClient> {
    @Constant final int id;
    boolean written;
    Optional<Integer> read = Optional.empty();

    Client(int id) {
      this.id = id;
    }

    @Override
    public void onStart(Context<ToClient> context) {
      context.send(SERVERS.get(id % SERVERS.size()), new Put(id));
    }

    @Override
    public void onMessage(ToClient message, Context<ToClient> context) {
      if (message instanceof GetOk answer) {
        read = Optional.of(answer.value());
      } else if (!written) {
        written = true;
        context.send(SERVERS.get((id + 1) % SERVERS.size()), new Get());
      }
    }
  }

  @Override
  public void define(Setup setup) {
    SERVERS.forEach(address -> setup.node(address, Server::new));
    var reads =
        View.all(
            IntStream.range(SERVERS.size(), SERVERS.size() + setup.param("clients", 2))
                .mapToObj(
                    id ->
                        setup
                            .node(Address.<ToClient>of("client" + id), () -> new Client(id))
                            .map(client -> client.read))
                .toList());

    setup.always(
        "reads_agree",
        reads,
        all -> all.stream().flatMap(Optional::stream).distinct().count() <= 1);
    setup.sometimes("a_value_is_read", reads, all -> all.stream().anyMatch(Optional::isPresent));
  }
}
