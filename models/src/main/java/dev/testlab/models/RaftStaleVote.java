package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * After akka-raft's issues 45 and 46. A candidate counts each vote that arrives, whatever its term
 * and whoever cast it. The fix keeps a set of voters for the present term.
 */
public final class RaftStaleVote implements Model {
  sealed interface Message {}

  record ElectionTimeout() implements Message {}

  record RequestVote(int term) implements Message {}

  record Vote(int term) implements Message {}

  static final class Server implements Node<Message> {
    @Constant final List<Address<Message>> cluster;
    @Constant final int lastTerm;
    @Constant final boolean checksVotes;
    int term;
    boolean isCandidate;
    int votes;
    final Set<Address<Message>> voters = new HashSet<>();
    final Set<Integer> termsLed = new HashSet<>();

    Server(List<Address<Message>> cluster, int lastTerm, boolean checksVotes) {
      this.cluster = cluster;
      this.lastTerm = lastTerm;
      this.checksVotes = checksVotes;
    }

    @Override
    public void onStart(Context<Message> context) {
      context.setTimer(new ElectionTimeout());
    }

    @Override
    public void onMessage(Message message, Context<Message> context) {
      if (message instanceof RequestVote request && request.term() > term) {
        enter(request.term(), false);
        context.send(context.sender(), new Vote(term));
      } else if (message instanceof Vote vote && isCandidate) {
        count(vote, context.sender());
      } else if (message instanceof ElectionTimeout && term < lastTerm) {
        enter(term + 1, true);
        Addresses.sendToOthers(cluster, new RequestVote(term), context);
        context.setTimer(message);
      }
    }

    private void enter(int newTerm, boolean asCandidate) {
      term = newTerm;
      isCandidate = asCandidate;
      votes = asCandidate ? 1 : 0;
      voters.clear();
    }

    private void count(Vote vote, Address<Message> voter) {
      if ((!checksVotes || (vote.term() == term && voters.add(voter)))
          && ++votes > cluster.size() / 2) {
        termsLed.add(term);
        enter(term, false);
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    List<Address<Message>> cluster = Addresses.numbered("node", setup.param("nodes", 3));
    int terms = setup.param("terms", 2);
    setup.network(Network.unordered().duplicating(setup.param("copies", 1)));
    var servers =
        cluster.stream()
            .map(address -> setup.node(address, () -> new Server(cluster, terms, fixed)))
            .toList();
    setup.symmetric(servers);

    var termsLed =
        View.all(servers.stream().map(server -> server.map(node -> node.termsLed)).toList())
            .map(all -> all.stream().flatMap(Set::stream).toList());
    setup.always("one_leader_per_term", termsLed, led -> new HashSet<>(led).size() == led.size());
    setup.sometimes("a_leader_is_elected", termsLed, led -> !led.isEmpty());
  }
}
